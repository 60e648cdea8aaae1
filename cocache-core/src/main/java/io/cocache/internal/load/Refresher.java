package io.cocache.internal.load;

import io.cocache.internal.call.Futures;
import io.cocache.internal.format.Content;
import io.cocache.internal.key.Key;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.local.Flight;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.remote.Reply;
import io.cocache.internal.stats.SummaryLog;
import io.cocache.internal.write.RetryQueue;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reloads, in the background, values that are hit shortly before they expire in Redis. A refresh is a flight and a
 * fenced load like any other; its fence is the write id of the value that it replaces.
 */
public final class Refresher<K, V> {
    private static final Logger log = LoggerFactory.getLogger(Refresher.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Parts<K, V> parts;
    private final LoadPath<K, V> loads;
    private final RetryQueue retries;
    private final Source<K> source;
    private final Executor executor;
    private final SummaryLog failureLog;

    public Refresher(Parts<K, V> parts, LoadPath<K, V> loads, RetryQueue retries, Source<K> source) {
        this.parts = parts;
        this.loads = loads;
        this.retries = retries;
        this.source = source;
        this.executor = parts.calls().executor();
        this.failureLog = new SummaryLog(log, parts.time());
    }

    /** Returns at once. */
    public void refreshIfDue(Key<K> key, Copy<V> copy, long nowNanos) {
        if (copy.isDueForRefresh(nowNanos) && copy.postponeRefresh(nowNanos, RETRY_NANOS)) {
            executor.execute(() -> start(key, copy));
        }
    }

    @SuppressWarnings("ReferenceEquality") // a flight is its own token
    private void start(Key<K> key, Copy<V> copy) {
        Call<K> call = new Call<>(
                parts.name(), executor, source, false, null, parts.settings().fillInTransaction());
        long sentAt = parts.time().nanos();
        Flight<V> flight = call.newFlight(key, sentAt);
        if (parts.local().enter(flight) != flight) {
            return;
        }
        Futures.onEnd(flight.answer(), () -> noteEnd(flight.answer().join(), copy));
        if (retries.isPending(key.encoded())) {
            parts.local().land(flight, new Answer.Abandoned<>());
            return;
        }
        Futures.onFailure(
                parts.remote()
                        .read(key.encoded())
                        .thenAcceptAsync(reply -> reload(key, flight, reply, sentAt, call), executor),
                failure -> parts.local().land(flight, new Answer.Failed<>(failure, false)));
    }

    private void reload(Key<K> key, Flight<V> flight, Reply<Content> reply, long sentAtNanos, Call<K> call) {
        Miss<K, V> miss = new Miss<>(key, flight, parts.interpreter().interpret(reply, sentAtNanos));
        if (miss.found instanceof Copy<V> current && reply.answer() instanceof Content.Entry entry) {
            long now = parts.time().nanos();
            if (!current.isDueForRefresh(now)) {
                parts.local().land(flight, current); // another instance was quicker
                return;
            }
            current.postponeRefresh(now, RETRY_NANOS); // it is kept if another instance holds the lease
            miss.replacing = entry.header().writeId();
        }
        loads.resolve(List.of(miss), call);
    }

    private void noteEnd(Answer<V> answer, Copy<V> copy) {
        copy.postponeRefresh(parts.time().nanos(), RETRY_NANOS);
        if (answer instanceof Answer.Failed<V> failed) {
            failureLog.warn(
                    () -> parts.name().says("a refresh failed; the value is served until it expires."),
                    failed.failure());
        }
    }
}
