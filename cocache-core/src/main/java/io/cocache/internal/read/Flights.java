package io.cocache.internal.read;

import io.cocache.SourceLoadRejectedException;
import io.cocache.internal.call.Futures;
import io.cocache.internal.format.Content;
import io.cocache.internal.key.Key;
import io.cocache.internal.load.Call;
import io.cocache.internal.load.LoadPath;
import io.cocache.internal.load.Miss;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.local.Flight;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.remote.Reply;
import io.cocache.internal.stats.Count;
import io.cocache.internal.time.Nanos;
import io.cocache.internal.write.RetryQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers local misses: each key joins the flight that is under way for it, or leads a new one to Redis and beyond. */
final class Flights<K, V> {
    private final Parts<K, V> parts;
    private final RetryQueue retries;
    private final @Nullable LoadPath<K, V> loadPath;

    private record Led<K, V>(Key<K> key, Flight<V> flight) {}

    Flights(Parts<K, V> parts, RetryQueue retries, @Nullable LoadPath<K, V> loadPath) {
        this.parts = parts;
        this.retries = retries;
        this.loadPath = loadPath;
    }

    /** One answer for each key, in order, on the call's executor. */
    CompletableFuture<List<Answer<V>>> fetch(List<Key<K>> keys, Call<K> call) {
        if (call.source() == null || call.isShared()) {
            return share(keys, call);
        }
        // What Redis holds is everyone's. Only the loads are this call's own.
        return share(keys, call.withoutSource()).thenCompose(found -> {
            Answers<K, V> answers = new Answers<>(keys, found);
            return answers.redo(answer -> !(answer instanceof Copy), misses -> loadAlone(misses, call));
        });
    }

    private CompletableFuture<List<Answer<V>>> share(List<Key<K>> keys, Call<K> call) {
        long now = parts.time().nanos();
        List<CompletableFuture<Answer<V>>> awaited = new ArrayList<>(keys.size());
        List<Led<K, V>> led = new ArrayList<>(keys.size());
        for (Key<K> key : keys) {
            awaited.add(enter(key, call, now, led));
        }
        if (!led.isEmpty()) {
            leadAfterUnawaitedWrites(led, call, now);
        }
        return Futures.all(awaited).thenComposeAsync(found -> restartAbandoned(keys, found, call), call.on());
    }

    @SuppressWarnings("ReferenceEquality") // a flight is its own token
    private CompletableFuture<Answer<V>> enter(Key<K> key, Call<K> call, long nowNanos, List<Led<K, V>> led) {
        if (call.hasInvalidated(key) && call.source() == null) {
            return CompletableFuture.completedFuture(new Answer.Bypassed<>());
        }
        Flight<V> mine = call.newFlight(key, nowNanos);
        Flight<V> entered = parts.local().enter(mine);
        Flight<V> flight = call.mayFollow(entered) ? entered : mine;
        if (flight == mine) {
            led.add(new Led<>(key, mine));
        }
        return flight.loads() && !call.leads(flight) ? followLoad(flight, call) : flight.answer();
    }

    private void leadAfterUnawaitedWrites(List<Led<K, V>> led, Call<K> call, long nowNanos) {
        if (parts.unawaited().isEmpty()) {
            lead(led, call, nowNanos);
        } else {
            List<String> keys = led.stream().map(one -> one.key().encoded()).toList();
            Futures.onEnd(parts.unawaited().endOf(keys), () -> lead(led, call, nowNanos));
        }
    }

    private void lead(List<Led<K, V>> led, Call<K> call, long sentAtNanos) {
        // Only now that the flights are in the table: an invalidation that fails later removes them.
        List<Led<K, V>> asking = new ArrayList<>(led.size());
        List<Led<K, V>> bypassing = new ArrayList<>();
        List<String> encoded = new ArrayList<>(led.size());
        for (Led<K, V> one : led) {
            if (retries.isPending(one.key().encoded())) {
                bypassing.add(one);
            } else {
                asking.add(one);
                encoded.add(one.key().encoded());
            }
        }
        CompletableFuture<Void> read = parts.interpreter()
                .read(parts.remote(), encoded)
                .thenAcceptAsync(replies -> arrive(asking, replies, bypassing, call, sentAtNanos), call.on());
        Futures.onFailure(read, failure -> {
            for (Led<K, V> one : led) {
                if (!one.flight().answer().isDone()) {
                    parts.local().land(one.flight(), new Answer.Failed<>(failure, false));
                }
            }
        });
    }

    private void arrive(
            List<Led<K, V>> asked, List<Reply<Content>> replies, List<Led<K, V>> bypassing, Call<K> call, long sentAt) {
        List<Miss<K, V>> misses = new ArrayList<>();
        for (int i = 0; i < asked.size(); i++) {
            Reply<Content> reply = replies.get(i);
            Answer<V> found = parts.interpreter().interpret(reply, sentAt);
            boolean hit = found instanceof Copy && !(reply.answer() instanceof Content.Nothing);
            parts.counters().increment(hit ? Count.REMOTE_HITS : Count.MISSES);
            landOrLoad(asked.get(i), found, misses);
        }
        for (Led<K, V> one : bypassing) {
            parts.counters().increment(Count.MISSES);
            landOrLoad(one, new Answer.Bypassed<>(), misses);
        }
        if (!misses.isEmpty()) {
            loadPath().resolve(misses, call);
        }
    }

    private void landOrLoad(Led<K, V> led, Answer<V> found, List<Miss<K, V>> misses) {
        if (found instanceof Copy || !led.flight().loads()) {
            parts.local().land(led.flight(), found);
        } else {
            misses.add(new Miss<>(led.key(), led.flight(), found));
        }
    }

    /**
     * Waits for another call's load. A loader that reads its own cache waits only briefly, and then loads for itself:
     * the other load may be waiting for this one's keys, or for its permit.
     */
    private CompletableFuture<Answer<V>> followLoad(Flight<V> flight, Call<K> call) {
        if (call.holdsUp(flight)) {
            return CompletableFuture.completedFuture(new Answer.Abandoned<>());
        }
        boolean nested = call.isNested();
        CompletableFuture<Answer<V>> followed = flight.answer()
                .thenApply(answer -> flight.isWithheld()
                                || (answer instanceof Answer.Failed<V> failed
                                        && (failed.leadersOwn()
                                                || (nested && failed.failure() instanceof SourceLoadRejectedException)))
                        ? new Answer.Abandoned<>()
                        : answer);
        long patience = Nanos.of(
                nested ? parts.settings().leaseWait() : parts.settings().loadTimeout());
        Futures.unlessEndedIn(
                followed,
                parts.time(),
                patience,
                () -> followed.complete(
                        nested
                                ? new Answer.Abandoned<>()
                                : new Answer.Failed<>(loadPath().timeout(), false)));
        return followed;
    }

    private CompletableFuture<List<Answer<V>>> restartAbandoned(
            List<Key<K>> keys, List<Answer<V>> found, Call<K> call) {
        return new Answers<>(keys, found)
                .redo(
                        answer -> answer instanceof Answer.Abandoned,
                        again -> fetch(again.keys(), call.isNested() ? call.alone() : call));
    }

    private CompletableFuture<List<Answer<V>>> loadAlone(Answers<K, V> found, Call<K> call) {
        long now = parts.time().nanos();
        List<Miss<K, V>> misses = new ArrayList<>();
        List<CompletableFuture<Answer<V>>> awaited = new ArrayList<>();
        for (int i = 0; i < found.keys().size(); i++) {
            Key<K> key = found.keys().get(i);
            Flight<V> outsideTheTable = call.newFlight(key, now);
            misses.add(new Miss<>(key, outsideTheTable, found.answers().get(i)));
            awaited.add(outsideTheTable.answer());
        }
        loadPath().resolve(misses, call);
        return Futures.all(awaited).thenApplyAsync(answers -> answers, call.on());
    }

    private LoadPath<K, V> loadPath() {
        return Objects.requireNonNull(loadPath, "only derived caches have sources");
    }
}
