package io.cocache.internal.read;

import io.cocache.internal.call.Caller;
import io.cocache.internal.key.Key;
import io.cocache.internal.key.Keys;
import io.cocache.internal.load.Call;
import io.cocache.internal.load.LoadPath;
import io.cocache.internal.load.Refresher;
import io.cocache.internal.load.Source;
import io.cocache.internal.load.Transaction;
import io.cocache.internal.load.Transactions;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.local.Fact;
import io.cocache.internal.local.LocalLevel;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.stats.Count;
import io.cocache.internal.write.RetryQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The order of a read: the local copy, the key filter, and then {@link Flights} for what is left. */
public final class ReadPath<K, V> {
    private final Parts<K, V> parts;
    private final Keys<K> keys;
    private final LocalLevel<V> local;
    private final @Nullable LongAdder localHits;
    private final Predicate<String> cannotExist;
    private final Flights<K, V> flights;
    private final StaleCopies<K, V> staleCopies;
    private final @Nullable Derivation<K, V> derivation;

    /**
     * What only derived caches have.
     *
     * @param source the declared one; null for an externally sourced cache, which has no refresher either
     */
    public record Derivation<K, V>(
            LoadPath<K, V> loadPath,
            @Nullable Source<K> source,
            @Nullable Refresher<K, V> refresher,
            Transactions transactions) {}

    /**
     * @param cannotExist the key filter, on encoded keys
     */
    public ReadPath(
            Parts<K, V> parts,
            Predicate<String> cannotExist,
            boolean countLocalHits,
            RetryQueue retries,
            @Nullable Derivation<K, V> derivation) {
        this.parts = parts;
        this.keys = parts.keys();
        this.local = parts.local();
        this.localHits = countLocalHits ? parts.counters().adder(Count.LOCAL_HITS) : null;
        this.cannotExist = cannotExist;
        this.flights = new Flights<>(parts, retries, derivation == null ? null : derivation.loadPath());
        this.staleCopies = new StaleCopies<>(parts);
        this.derivation = derivation;
    }

    public @Nullable Source<K> declaredSource() {
        return derivation == null ? null : derivation.source();
    }

    /** The hit path. It allocates nothing; null means that the key must be {@linkplain #read read}. */
    public @Nullable Copy<V> hit(K key) {
        Copy<V> copy = local.hit(keys.local(key));
        if (copy != null && localHits != null) {
            localHits.increment();
        }
        return copy;
    }

    /** Reads a key that was no {@link #hit}. Only a refused key or a failing key filter throws. */
    public CompletableFuture<Answer<V>> read(K given, @Nullable Source<K> source, Executor on) {
        return read(keys.of(given), call(on, source, false));
    }

    CompletableFuture<Answer<V>> read(Key<K> key, Call<K> call) {
        Answer<V> known = withoutRedis(key, call);
        return known != null
                ? CompletableFuture.completedFuture(known)
                : fetch(List.of(key), call).thenApply(answers -> finish(key, answers.get(0), call));
    }

    /** Reads with the declared source. The map has every key, in the order asked. */
    public CompletableFuture<Map<K, Answer<V>>> readAll(Collection<? extends K> given, Executor on) {
        Call<K> call = call(on, declaredSource(), true);
        Answer<V> awaited = new Answer.Abandoned<>(); // holds a miss's place in the order
        Map<K, Answer<V>> answers =
                new LinkedHashMap<>(2 * parts.name().require(given, "the keys").size());
        List<Key<K>> misses = new ArrayList<>();
        for (K one : given) {
            if (answers.putIfAbsent(one, awaited) == null) {
                Answer<V> known = hit(one);
                if (known == null) {
                    Key<K> key = keys.of(one);
                    known = withoutRedis(key, call);
                    if (known == null) {
                        misses.add(key);
                        continue;
                    }
                }
                answers.put(one, known);
            }
        }
        if (misses.isEmpty()) {
            return CompletableFuture.completedFuture(answers);
        }
        return fetch(misses, call).thenApply(fetched -> {
            for (int i = 0; i < misses.size(); i++) {
                answers.put(misses.get(i).given(), finish(misses.get(i), fetched.get(i), call));
            }
            return answers;
        });
    }

    /** The answer of the local level or the key filter, if they have one. */
    public @Nullable Answer<V> withoutRedis(Key<K> key, Call<K> call) {
        long now = parts.time().nanos();
        boolean localCounts = !call.hasInvalidated(key);
        Copy<V> copy = localCounts ? local.fresh(key.local(), now) : null;
        if (copy != null) {
            if (localHits != null) {
                localHits.increment();
            }
            refreshIfDue(key, copy, now);
            return copy;
        }
        if (cannotExist.test(key.encoded())) {
            return Copy.uncached(Fact.absent(), now);
        }
        if (call.isMadeByLoaderOf(key)) {
            String problem = "a loader read the key that it is loading, and would wait for itself. Read the source.";
            return new Answer.Failed<>(new IllegalStateException(parts.name().says(problem)), false);
        }
        return localCounts && call.source() != null ? staleCopies.whileResting(key, now) : null;
    }

    private CompletableFuture<List<Answer<V>>> fetch(List<Key<K>> misses, Call<K> call) {
        for (Key<K> miss : misses) {
            if (call.hasInvalidated(miss)) {
                return flights.fetch(misses, call.alone());
            }
        }
        return flights.fetch(misses, call);
    }

    private Answer<V> finish(Key<K> key, Answer<V> answer, Call<K> call) {
        if (answer instanceof Copy<V> copy) {
            refreshIfDue(key, copy, parts.time().nanos());
        }
        return answer instanceof Answer.Failed<V> failed && !call.hasInvalidated(key)
                ? staleCopies.insteadOf(failed, key)
                : answer;
    }

    private void refreshIfDue(Key<K> key, Copy<V> copy, long nowNanos) {
        Refresher<K, V> refresher = derivation == null ? null : derivation.refresher();
        if (refresher != null) {
            refresher.refreshIfDue(key, copy, nowNanos);
        }
    }

    /** A transaction belongs to a thread, so only a blocking call can be in one. */
    public Call<K> call(Executor on, @Nullable Source<K> source, boolean batch) {
        Transaction transaction = derivation != null && on instanceof Caller
                ? derivation.transactions().current()
                : null;
        return new Call<>(
                parts.name(), on, source, batch, transaction, parts.settings().fillInTransaction());
    }
}
