package io.cocache.internal.time;

/**
 * A clock that costs one memory read. Its owner keeps it at or a little ahead of {@link Time#nanos}, so a deadline
 * that has not passed by this clock has not passed at all, unless the owner's thread is held up.
 */
public final class Ticks {
    private volatile long nanos;

    public long nanos() {
        return nanos;
    }

    public void set(long nanos) {
        this.nanos = nanos;
    }
}
