package io.cocache.internal.load;

import io.cocache.SourceLoadTimeoutException;
import io.cocache.internal.call.Futures;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.remote.Entries;
import io.cocache.internal.time.Nanos;
import io.cocache.internal.write.RetryQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes misses to their answers in rounds: {@linkplain Fences fence} them, {@linkplain Loads load} those that nobody
 * else is loading, {@linkplain Fills fill}, and only then look again at the others. So two batches that overlap never
 * wait for each other's keys while holding back their own.
 */
public final class LoadPath<K, V> {
    private static final long MIN_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long MAX_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** A waiter polls after this fraction of its wait so far, and so is late by no more than that. */
    private static final int POLLS_PER_WAIT = 32;

    /** So many polls go without a pause, since a quick loader is done within a round trip or two. */
    private static final int EAGER_POLLS = 2;

    private final Parts<K, V> parts;
    private final Fences<K, V> fences;
    private final Loads<K, V> loads;
    private final Fills<K, V> fills;
    private final long leaseWaitNanos;

    public LoadPath(
            Parts<K, V> parts,
            Entries<K, V> entries,
            RetryQueue retries,
            LoadObserver observer,
            Transactions transactions,
            Duration commandTimeout) {
        this.parts = parts;
        this.fences = new Fences<>(parts, entries, commandTimeout);
        this.loads = new Loads<>(parts, observer, transactions);
        this.fills = new Fills<>(parts, entries, retries);
        this.leaseWaitNanos = Math.min(
                Nanos.of(parts.settings().leaseWait()),
                Nanos.of(parts.settings().loadTimeout()));
    }

    /** Lands every miss's flight, sooner or later and whatever happens. The call must have a source. */
    public void resolve(List<Miss<K, V>> misses, Call<K> call) {
        round(misses, call, parts.time().nanos(), 0);
    }

    private void round(List<Miss<K, V>> misses, Call<K> call, long beganNanos, int polls) {
        orFail(
                misses,
                call,
                () -> fences.claim(misses, call).thenAccept(open -> {
                    boolean patient = call.isShared() && parts.time().nanos() - beganNanos < leaseWaitNanos;
                    List<Miss<K, V>> mine = new ArrayList<>();
                    List<Miss<K, V>> theirs = new ArrayList<>();
                    for (Miss<K, V> miss : open) {
                        if (miss.lease == 0 && miss.found instanceof Copy) {
                            parts.local().land(miss.flight, miss.found); // another instance is refreshing it
                        } else {
                            (patient && miss.lease == 0 && miss.wantsFence() ? theirs : mine).add(miss);
                        }
                    }
                    Futures.onEnd(
                            orFail(mine, call, () -> load(mine, call)), () -> poll(theirs, call, beganNanos, polls));
                }));
    }

    private CompletableFuture<Void> load(List<Miss<K, V>> misses, Call<K> call) {
        if (misses.isEmpty()) {
            return Futures.done();
        }
        long began = parts.time().nanos();
        return loads.load(misses, Objects.requireNonNull(call.source()), call)
                .thenComposeAsync(values -> fills.fill(misses, values, began, call), call.on());
    }

    private void poll(List<Miss<K, V>> misses, Call<K> call, long beganNanos, int polls) {
        if (misses.isEmpty()) {
            return;
        }
        Runnable again = () -> call.on().execute(() -> round(misses, call, beganNanos, polls + 1));
        if (polls < EAGER_POLLS) {
            again.run();
            return;
        }
        long waited = parts.time().nanos() - beganNanos;
        long delay = Math.min(Math.max(waited / POLLS_PER_WAIT, MIN_POLL_NANOS), MAX_POLL_NANOS);
        parts.time().pause(delay, again);
    }

    /** Runs a step. If it fails, leases are released and flights failed at once, whichever thread that is on. */
    private CompletableFuture<Void> orFail(
            List<Miss<K, V>> misses, Call<K> call, Supplier<CompletableFuture<Void>> step) {
        return Futures.done().thenCompose(now -> step.get()).whenComplete((done, failure) -> {
            if (failure != null) {
                List<Miss<K, V>> open = misses.stream().filter(Miss::isOpen).toList();
                parts.remote().release(Miss.releases(open));
                Throwable thrown = Futures.unwrap(failure);
                Answer<V> failed = new Answer.Failed<>(thrown, call.wasInterruptedBefore(thrown));
                open.forEach(miss -> parts.local().land(miss.flight, failed));
            }
        });
    }

    /**
     * The first half of a load that the caller runs itself: sets the fence, and takes no lease.
     *
     * @return what Redis turned out to hold or why the read must fail; null if the caller should load
     */
    public CompletableFuture<@Nullable Answer<V>> fence(Miss<K, V> miss, Call<K> call) {
        return fences.claim(List.of(miss), call.alone())
                .<@Nullable Answer<V>>thenApply(
                        open -> open.isEmpty() ? miss.flight.answer().join() : null);
    }

    /** The second half. The miss's flight is outside the table, so this writes Redis only. */
    public CompletableFuture<Void> fill(Miss<K, V> miss, @Nullable V value, Call<K> call) {
        Map<K, ?> result = Collections.singletonMap(miss.key.given(), value);
        return fills.fill(List.of(miss), result, parts.time().nanos(), call.alone());
    }

    /** The failure of a wait for someone else's load. */
    public SourceLoadTimeoutException timeout() {
        return loads.timeout();
    }
}
