package io.cocache.internal.engine;

import io.cocache.ReadableCache;
import io.cocache.internal.channel.Follower;
import io.cocache.internal.format.Space;
import io.cocache.internal.key.EncodedKeys;
import io.cocache.internal.operation.VersionedWrites;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.policy.Definition;
import io.cocache.internal.port.Port;
import io.cocache.internal.port.Subscription;
import io.cocache.internal.port.Write;
import io.cocache.internal.stats.Count;
import io.cocache.spec.PolicyReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A running cache as its engine and its operators see it. Keys are encoded keys. */
public final class Managed {
    private final Definition<?, ?> definition;
    private final Assembly.Assembled<?> assembled;
    private final Parts<?, ?> parts;
    private final Follower follower;
    private final Subscription subscription;
    private volatile PolicyReport report;

    Managed(Definition<?, ?> definition, Assembly.Assembled<?> assembled, Port port, Runnable onSubscribed) {
        this.definition = definition;
        this.assembled = assembled;
        this.parts = assembled.reading().parts();
        this.report = definition.report();
        this.follower = new Follower(parts, assembled.reading().invalidations(), onSubscribed);
        this.subscription = port.subscribe(space(), follower);
    }

    public Definition<?, ?> definition() {
        return definition;
    }

    public Space space() {
        return Assembly.spaceOf(definition);
    }

    public ReadableCache<?, ?> cache() {
        return assembled.cache();
    }

    /** Null unless it is a {@code Cache}. */
    public @Nullable Bridge<?, ?> bridge() {
        return assembled.bridge();
    }

    public PolicyReport report() {
        return report;
    }

    /** Replaces the report, when configuration turns out to name a cache that was created without it. */
    public void report(PolicyReport report) {
        this.report = report;
    }

    public long count(Count count) {
        return parts.counters().get(count);
    }

    public long localSize() {
        return parts.local().size();
    }

    public int pendingInvalidations() {
        return assembled.retries().size();
    }

    /** Every count and gauge, by the name that operators see. */
    public Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>();
        for (Count count : Count.values()) {
            counters.put(count.key(), count(count));
        }
        counters.put("invalidations.pending", (long) pendingInvalidations());
        counters.put("local.size", localSize());
        return counters;
    }

    /** How long ago the channel was last proven. */
    public long channelLagNanos() {
        return follower.lagNanos();
    }

    /** Why messages are not known to flow, or null while they are. It asks nothing of Redis. */
    public @Nullable String channelProblem() {
        return subscription.problem();
    }

    public Inspection inspect(String key, boolean withValues) {
        EncodedKeys.check(parts.name(), key);
        return parts.calls().awaitRead(List.of(key), on -> Inspection.of(parts, key, withValues, on));
    }

    public void dropLocalCopies() {
        parts.calls().checkOpen();
        assembled.reading().invalidations().reset();
    }

    /** Makes every instance drop its copy, and leaves Redis as it is. */
    public void announce(String key) {
        write(new Write.Announce(EncodedKeys.check(parts.name(), key)));
    }

    /** Evicts from a {@code VersionedCache}, and deletes from any other type. A failure throws, and is not retried. */
    public void remove(String key) {
        EncodedKeys.check(parts.name(), key);
        VersionedWrites<?, ?> evictions = assembled.evictions();
        if (evictions == null) {
            write(new Write.Delete(key));
        } else {
            parts.calls().awaitWrite(on -> evictions.evictEncoded(key, on));
        }
    }

    private void write(Write write) {
        parts.calls().awaitWrite(on -> assembled.writePath().write(write, on));
    }

    /** A first subscription resets the cache, so it should not come in the middle of the first reads. */
    void awaitFirstSubscription() {
        subscription.attempted().join();
    }

    void sweep() {
        parts.local().sweep();
    }

    /** Refuses further calls. The future ends when pending invalidations have had their last try. */
    CompletableFuture<Void> close() {
        parts.calls().close();
        parts.local().trust().divertHits(); // for good: only the slow way looks whether the cache is closed
        subscription.close();
        parts.local().invalidateAll();
        return assembled.writePath().close();
    }
}
