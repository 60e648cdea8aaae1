package io.cocache.internal.load;

import io.cocache.internal.call.Futures;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.policy.Settings;
import io.cocache.internal.port.Claim;
import io.cocache.internal.remote.Entries;
import io.cocache.internal.remote.Reply;
import io.cocache.spec.ReadFailureMode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The step before a load: it sets a fence on each key, or adopts the one that is there. Every write destroys a fence,
 * so one that still stands at the fill proves that nothing was written since before the load began.
 */
final class Fences<K, V> {
    private final Parts<K, V> parts;
    private final Entries<K, V> entries;
    private final long fenceMillis;
    private final long leaseMillis;

    Fences(Parts<K, V> parts, Entries<K, V> entries, Duration commandTimeout) {
        Settings settings = parts.settings();
        this.parts = parts;
        this.entries = entries;
        this.leaseMillis = Math.max(1, settings.leaseTtl().toMillis());
        long untilFilled = Stream.of(
                        commandTimeout, settings.loadAcquireTimeout(), settings.loadTimeout(), commandTimeout)
                .mapToLong(Duration::toMillis)
                .sum();
        this.fenceMillis = Math.max(untilFilled, leaseMillis);
    }

    /** Fences the misses that can be, lands those that need no load after all, and returns the rest. */
    CompletableFuture<List<Miss<K, V>>> claim(List<Miss<K, V>> misses, Call<K> call) {
        List<Miss<K, V>> claiming = call.reach == Call.Reach.UNCACHED
                ? List.of()
                : misses.stream().filter(Miss::wantsFence).toList();
        CompletableFuture<Void> claimed = claiming.isEmpty() ? Futures.done() : send(claiming, call);
        return claimed.thenApply(done -> {
            misses.forEach(miss -> landIfNoLoadIsDue(miss, call));
            return misses.stream().filter(Miss::isOpen).toList();
        });
    }

    private CompletableFuture<Void> send(List<Miss<K, V>> misses, Call<K> call) {
        long lease = call.isShared() ? leaseMillis : 0;
        List<Claim> claims = misses.stream()
                .map(miss -> new Claim(miss.key.encoded(), entries.newWriteId(), fenceMillis, lease, miss.replacing))
                .toList();
        long sentAt = parts.time().nanos();
        return parts.remote()
                .claim(claims)
                .thenAcceptAsync(
                        replies -> {
                            for (int i = 0; i < misses.size(); i++) {
                                apply(misses.get(i), replies.get(i), sentAt);
                            }
                        },
                        call.on());
    }

    private void apply(Miss<K, V> miss, Reply<Claim.Result> reply, long sentAtNanos) {
        if (reply.failure() != null) {
            miss.sees(new Answer.Unanswered<>(reply.failure()));
        } else if (reply.answer() instanceof Claim.Fenced fenced) {
            miss.fence = fenced.fence();
            miss.lease = fenced.lease();
        } else if (reply.answer() instanceof Claim.Found found) {
            miss.sees(parts.interpreter().interpret(found.content(), sentAtNanos));
            if (miss.found instanceof Copy) {
                parts.local().land(miss.flight, miss.found);
            }
        }
    }

    private void landIfNoLoadIsDue(Miss<K, V> miss, Call<K> call) {
        if (!miss.isWithoutRedis()) {
            return;
        }
        // Without a lease, only this look catches a load that ended between the local miss and the flight's start.
        Copy<V> copy = call.isShared()
                ? parts.local().fresh(miss.key.local(), parts.time().nanos())
                : null;
        if (copy != null) {
            parts.local().land(miss.flight, copy);
        } else if (miss.found instanceof Answer.Unanswered && parts.settings().readFailure() == ReadFailureMode.THROW) {
            parts.local().land(miss.flight, miss.found);
        }
    }
}
