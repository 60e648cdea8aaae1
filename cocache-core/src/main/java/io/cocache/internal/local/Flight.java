package io.cocache.internal.local;

import io.cocache.internal.key.Key;
import java.util.concurrent.CompletableFuture;

/** One read of one key, from the local miss to its answer. It ends through {@link LocalLevel#land}. */
public final class Flight<V> {
    final Key<?> key;
    final long startedAtNanos;
    private final boolean loads;
    private final Object leader;
    private final CompletableFuture<Answer<V>> answer = new CompletableFuture<>();
    private volatile boolean withheld;

    /** The highest version that other reads have returned meanwhile. Guarded by the key's place in the table. */
    long floor = Long.MIN_VALUE;

    /**
     * @param loads whether it goes on to the source if Redis has no answer
     * @param leader stands for the call that drives it
     */
    public Flight(Key<?> key, boolean loads, Object leader, long startedAtNanos) {
        this.key = key;
        this.loads = loads;
        this.leader = leader;
        this.startedAtNanos = startedAtNanos;
    }

    public boolean loads() {
        return loads;
    }

    /** Keeps the answer for the leader alone, since it may hold rows that were rolled back. Followers start again. */
    public void withhold() {
        withheld = true;
    }

    public boolean isWithheld() {
        return withheld;
    }

    public Object leader() {
        return leader;
    }

    /** Never fails. It completes on the leader's thread, so followers continue on an executor of their own. */
    public CompletableFuture<Answer<V>> answer() {
        return answer;
    }
}
