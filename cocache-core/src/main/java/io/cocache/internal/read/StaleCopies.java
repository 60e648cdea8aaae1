package io.cocache.internal.read;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.cocache.internal.key.Key;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.stats.Count;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code stale-if-error}: a copy that has run out stands in for a failed reload, and gives the source a rest. */
final class StaleCopies<K, V> {
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Parts<K, V> parts;

    /** Keyed weakly, and so by identity: a rest ends with its copy, and costs the other copies no memory. */
    private final Map<Copy<V>, Long> restingUntilNanos = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .<Copy<V>, Long>build()
            .asMap();

    StaleCopies(Parts<K, V> parts) {
        this.parts = parts;
    }

    /** The stale copy, if the key's last reload failed only just now. */
    @Nullable
    Answer<V> whileResting(Key<K> key, long nowNanos) {
        Copy<V> stale = parts.local().stale(key.local(), nowNanos);
        return stale != null && nowNanos < restingUntilNanos.getOrDefault(stale, 0L) ? serve(stale) : null;
    }

    /** The copy is looked up after the failure, so one that was invalidated during the load stays gone. */
    Answer<V> insteadOf(Answer.Failed<V> failed, Key<K> key) {
        long now = parts.time().nanos();
        Copy<V> stale = parts.local().stale(key.local(), now);
        if (stale == null || failed.leadersOwn() || failed.failure() instanceof Error) {
            return failed;
        }
        restingUntilNanos.put(stale, now + REST_NANOS);
        return serve(stale);
    }

    private Copy<V> serve(Copy<V> stale) {
        parts.counters().increment(Count.STALE_SERVED);
        return Copy.uncached(stale.fact(), parts.local().endOf(stale));
    }
}
