package io.cocache.internal.read;

import io.cocache.internal.call.Futures;
import io.cocache.internal.key.Key;
import io.cocache.internal.load.Call;
import io.cocache.internal.load.LoadPath;
import io.cocache.internal.load.Miss;
import io.cocache.internal.load.Transactions;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.stats.Count;
import io.cocache.spec.ReadFailureMode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Fence now, fill later: a read for a caller that loads by itself, as plain {@code @Cacheable} does. It takes no lease,
 * because such a caller may never come back.
 */
public final class LateFills<K, V> {
    private final Parts<K, V> parts;
    private final ReadPath<K, V> reads;
    private final Results<K, V> results;
    private final LoadPath<K, V> loads;
    private final Transactions transactions;

    /** The outcome of a read. */
    public sealed interface Probe<V> {}

    /** The key is cached, perhaps as absent. */
    public record Cached<V>(@Nullable V value) implements Probe<V> {}

    /** The caller should load, and may then offer the result once. */
    public non-sealed interface Unfilled<V> extends Probe<V> {
        /**
         * Writes Redis if no write or invalidation has come since the probe. It fails only if the value cannot be
         * encoded. A probe that was made in a transaction is filled when that commits.
         */
        CompletableFuture<Void> fill(@Nullable V value, Executor on);
    }

    public LateFills(
            Parts<K, V> parts, ReadPath<K, V> reads, Results<K, V> results, ReadPath.Derivation<K, V> derivation) {
        this.parts = parts;
        this.reads = reads;
        this.results = results;
        this.loads = derivation.loadPath();
        this.transactions = derivation.transactions();
    }

    /** Fails only for a refused key, or if Redis fails under {@code read-failure: throw}. */
    public CompletableFuture<Probe<V>> probe(K given, Executor on) {
        Key<K> key = parts.keys().of(given);
        Call<K> call = reads.call(on, null, false);
        BooleanSupplier rolledBackHere = transactions.watchRollbacks();
        return reads.read(key, call).thenCompose(found -> {
            if (found instanceof Copy || found instanceof Answer.Failed) {
                return CompletableFuture.<Probe<V>>completedFuture(cached(given, found));
            }
            Miss<K, V> miss = new Miss<>(key, call.newFlight(key, parts.time().nanos()), found);
            return loads.fence(miss, call)
                    .<Probe<V>>thenApply(
                            answer -> answer == null ? unfilled(miss, call, rolledBackHere) : cached(given, answer));
        });
    }

    /** An asynchronous caller loads either on the thread that probed or on this one, so both are watched. */
    private Unfilled<V> unfilled(Miss<K, V> miss, Call<K> call, BooleanSupplier rolledBackThere) {
        parts.counters().increment(Count.LOADS);
        BooleanSupplier rolledBackHere = transactions.watchRollbacks();
        return (value, on) -> rolledBackHere.getAsBoolean() || rolledBackThere.getAsBoolean()
                ? Futures.done()
                : loads.fill(miss, value, call.continuingOn(on));
    }

    /** Like {@link #probe} for a caller that will not fill: a miss is null, and sets no fence. */
    public CompletableFuture<@Nullable Cached<V>> peek(K key, Executor on) {
        boolean strict = parts.settings().readFailure() == ReadFailureMode.THROW;
        return reads.read(key, null, on)
                .<@Nullable Cached<V>>thenApply(
                        found -> found instanceof Copy || (strict && found instanceof Answer.Unanswered)
                                ? cached(key, found)
                                : null);
    }

    private Cached<V> cached(K key, Answer<V> answer) {
        return new Cached<>(results.strictValue(key, answer));
    }
}
