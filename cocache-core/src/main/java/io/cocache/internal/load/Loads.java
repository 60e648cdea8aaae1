package io.cocache.internal.load;

import io.cocache.SourceLoadException;
import io.cocache.SourceLoadRejectedException;
import io.cocache.SourceLoadTimeoutException;
import io.cocache.internal.CacheName;
import io.cocache.internal.call.Futures;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.policy.Settings;
import io.cocache.internal.stats.Count;
import io.cocache.internal.time.Nanos;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Calls the source, within the cache's limits on how many loads run at once and for how long. */
final class Loads<K, V> {
    private final Parts<K, V> parts;
    private final CacheName name;
    private final Settings settings;
    private final LoadObserver observer;
    private final Transactions transactions;
    private final @Nullable LoadLimiter limiter;

    Loads(Parts<K, V> parts, LoadObserver observer, Transactions transactions) {
        this.parts = parts;
        this.name = parts.name();
        this.settings = parts.settings();
        this.observer = observer;
        this.transactions = transactions;
        this.limiter = settings.loadMaxConcurrent() == 0
                ? null
                : new LoadLimiter(settings.loadMaxConcurrent(), Nanos.of(settings.loadAcquireTimeout()), parts.time());
    }

    /** The future may end on any thread. Its failure is the one that callers are to get. */
    CompletableFuture<Map<K, ?>> load(List<Miss<K, V>> misses, Source<K> source, Call<K> call) {
        CompletableFuture<Map<K, ?>> result = new CompletableFuture<>();
        // A loader's own reads run on its permit: waiting for another could be waiting for itself.
        LoadLimiter limit = call.isNested() ? null : limiter;
        CompletableFuture<Boolean> permit = limit == null ? CompletableFuture.completedFuture(true) : limit.acquire();
        CompletableFuture<Void> started = permit.thenAcceptAsync(
                granted -> {
                    if (!granted) {
                        result.completeExceptionally(rejection());
                        return;
                    }
                    try {
                        start(misses, source, call, result);
                    } finally {
                        if (limit != null) {
                            Futures.onEnd(result, limit::release); // not before a blocking loader has really returned
                        }
                    }
                },
                call.on());
        Futures.onFailure(started, result::completeExceptionally);
        return result.whenComplete((values, failure) -> {
            if (failure != null) {
                parts.counters().increment(Count.LOAD_FAILURES);
            }
        });
    }

    private void start(List<Miss<K, V>> misses, Source<K> source, Call<K> call, CompletableFuture<Map<K, ?>> result) {
        if (call.isInterrupted()) {
            fail(result, new InterruptedException());
            return;
        }
        parts.counters().increment(Count.LOADS);
        if (source instanceof Source.Async || !call.isBlocking()) {
            long timeout = Nanos.of(settings.loadTimeout());
            Futures.unlessEndedIn(result, parts.time(), timeout, () -> result.completeExceptionally(timeout()));
        }
        Nesting nesting = call.nest(misses.size() == 1 ? misses.get(0).key.encoded() : null);
        observer.observe(name.text(), () -> {
            nesting.run(() -> ask(source, misses, call.batch, result));
            return result;
        });
    }

    private void ask(Source<K> source, List<Miss<K, V>> misses, boolean batch, CompletableFuture<Map<K, ?>> result) {
        try {
            List<K> keys = misses.stream().map(miss -> miss.key.given()).toList();
            BooleanSupplier rolledBack = transactions.watchRollbacks();
            CompletableFuture<? extends Map<K, ?>> loading = source.load(keys, batch);
            if (rolledBack.getAsBoolean()) {
                misses.forEach(miss -> miss.flight.withhold());
            }
            Futures.onEnd(result, () -> loading.cancel(false)); // stops a load that has timed out, if it can be
            loading.whenComplete((values, failure) -> {
                if (failure != null) {
                    fail(result, Futures.unwrap(failure));
                } else if (values == null) {
                    fail(result, new NullPointerException(name.says("loadAll gave null. Give an empty map instead.")));
                } else {
                    result.complete(values);
                }
            });
        } catch (Throwable failure) { // an Error too must end the flights that others are waiting for
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            fail(result, failure);
        }
    }

    private void fail(CompletableFuture<?> result, Throwable failure) {
        Throwable thrown = failure instanceof RuntimeException || failure instanceof Error
                ? failure
                : new SourceLoadException(
                        name.says("the load failed with " + failure.getClass().getName()), failure);
        result.completeExceptionally(new CompletionException(thrown)); // so that one unwrapping gives exactly this
    }

    private SourceLoadRejectedException rejection() {
        return new SourceLoadRejectedException(name.says("a load was rejected, because load-max-concurrent ("
                + settings.loadMaxConcurrent() + ") loads ran throughout load-acquire-timeout ("
                + settings.loadAcquireTimeout().toMillis() + "ms). Raise either, or speed the source up."));
    }

    SourceLoadTimeoutException timeout() {
        return new SourceLoadTimeoutException(name.says("a load did not end within load-timeout ("
                + settings.loadTimeout().toMillis() + "ms). Raise it, or speed the source up."));
    }
}
