package io.cocache.internal.load;

import io.cocache.internal.call.Futures;
import io.cocache.internal.format.Content;
import io.cocache.internal.format.Kind;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.local.Fact;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.port.NewEntry;
import io.cocache.internal.port.Outcome;
import io.cocache.internal.port.Write;
import io.cocache.internal.remote.Entries;
import io.cocache.internal.remote.Reply;
import io.cocache.internal.stats.Count;
import io.cocache.internal.write.RetryQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The step after a load: it offers each result to Redis under its fence, and lands its flight. */
final class Fills<K, V> {
    private final Parts<K, V> parts;
    private final Entries<K, V> entries;
    private final RetryQueue retries;

    private record Fill<K, V>(Miss<K, V> miss, Fact<V> fact, NewEntry entry) {}

    Fills(Parts<K, V> parts, Entries<K, V> entries, RetryQueue retries) {
        this.parts = parts;
        this.entries = entries;
        this.retries = retries;
    }

    CompletableFuture<Void> fill(List<Miss<K, V>> misses, Map<K, ?> results, long loadBeganNanos, Call<K> call) {
        List<Fill<K, V>> fills = new ArrayList<>(misses.size());
        for (Miss<K, V> miss : misses) {
            Entries.Loaded<V> loaded = entries.loaded(miss.key.given(), results.get(miss.key.given()));
            NewEntry entry = miss.flight.isWithheld() ? null : loaded.entry();
            if (entry != null && miss.isWithoutRedis()) {
                land(miss, parts.lifetimes().degradedCopy(loaded.fact(), entry.lifetimeMillis(), loadBeganNanos));
            } else if (entry != null && mayFill(miss)) {
                fills.add(new Fill<>(miss, loaded.fact(), entry));
            } else {
                landRefused(miss, loaded.fact());
            }
        }
        if (fills.isEmpty()) {
            return Futures.done();
        }
        if (call.reach == Call.Reach.AFTER_COMMIT) {
            defer(fills, call);
            return Futures.done();
        }
        long sentAt = parts.time().nanos();
        return send(fills)
                .thenAcceptAsync(
                        replies -> {
                            for (int i = 0; i < fills.size(); i++) {
                                settle(fills.get(i), replies.get(i), loadBeganNanos, sentAt);
                            }
                        },
                        call.on());
    }

    /** A pending invalidation has yet to destroy the fence, which therefore proves nothing. */
    private boolean mayFill(Miss<K, V> miss) {
        return miss.fence != 0 && !retries.isPending(miss.key.encoded());
    }

    private CompletableFuture<List<Reply<Outcome>>> send(List<Fill<K, V>> fills) {
        List<Write> writes = fills.stream()
                .<Write>map(fill -> new Write.Fill(fill.miss().key.encoded(), fill.miss().fence, fill.entry()))
                .toList();
        return parts.remote().write(writes).thenApply(replies -> {
            for (Reply<Outcome> reply : replies) {
                if (reply.failure() == null && !reply.answer().applied()) {
                    parts.counters().increment(Count.FILL_REJECTIONS);
                }
            }
            return replies;
        });
    }

    private void settle(Fill<K, V> fill, Reply<Outcome> reply, long loadBeganNanos, long sentAtNanos) {
        NewEntry entry = fill.entry();
        if (reply.failure() != null) {
            landUnfilled(
                    fill.miss(), parts.lifetimes().degradedCopy(fill.fact(), entry.lifetimeMillis(), loadBeganNanos));
            return;
        }
        Content obstacle = reply.answer().obstacle();
        if (obstacle == null) {
            boolean refreshable = entry.header().refreshable();
            land(fill.miss(), parts.lifetimes().copy(fill.fact(), entry.lifetimeMillis(), refreshable, sentAtNanos));
        } else {
            landRefused(fill.miss(), newerOf(fill, obstacle, sentAtNanos));
        }
    }

    /** A versioned cache's caller gets what Redis holds, if that is newer than what was loaded. */
    private Fact<V> newerOf(Fill<K, V> fill, Content obstacle, long sentAtNanos) {
        Fact<V> loaded = fill.fact();
        boolean neverExisted = fill.entry().header().kind() == Kind.NEGATIVE;
        if (obstacle instanceof Content.Entry entry
                && entry.header().versioned()
                && (neverExisted || (loaded.versioned() && entry.header().version() >= loaded.version()))
                && parts.interpreter().interpret(entry, sentAtNanos) instanceof Copy<V> held) {
            return held.fact();
        }
        return loaded;
    }

    /** The values are encoded by now, so what the transaction does to them later cannot reach Redis. */
    private void defer(List<Fill<K, V>> fills, Call<K> call) {
        long loadedAt = parts.time().nanos();
        if (call.transaction != null && !call.isInterrupted()) {
            call.transaction.afterCommit(call.cache.text(), () -> {
                long waitedMillis = TimeUnit.NANOSECONDS.toMillis(parts.time().nanos() - loadedAt);
                return CompletableFuture.allOf(send(fills.stream()
                        .filter(fill -> mayFill(fill.miss()) && fill.entry().lifetimeMillis() > waitedMillis)
                        .map(fill -> aged(fill, waitedMillis))
                        .toList()));
            });
        }
        fills.forEach(fill -> land(fill.miss(), uncached(fill.fact())));
    }

    private Fill<K, V> aged(Fill<K, V> fill, long millis) {
        NewEntry entry = fill.entry();
        long left = entry.lifetimeMillis() == Content.FOREVER ? Content.FOREVER : entry.lifetimeMillis() - millis;
        return new Fill<>(fill.miss(), fill.fact(), new NewEntry(entry.header(), entry.payload(), left));
    }

    private Copy<V> uncached(Fact<V> fact) {
        return Copy.uncached(fact, parts.time().nanos());
    }

    /** A refresh leaves its copy in place: without that, every read would fetch the value and refresh it again. */
    private void landRefused(Miss<K, V> miss, Fact<V> fact) {
        landUnfilled(miss, miss.found instanceof Copy ? new Answer.Abandoned<>() : uncached(fact));
    }

    private void landUnfilled(Miss<K, V> miss, Answer<V> answer) {
        parts.remote().release(Miss.releases(List.of(miss)));
        land(miss, answer);
    }

    private void land(Miss<K, V> miss, Answer<V> answer) {
        parts.local().land(miss.flight, answer);
    }
}
