package io.cocache.internal.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A value, or the knowledge that there is none, with the time for which it may be served. It takes 56 bytes. */
public final class Copy<V> implements Answer<V> {
    private static final VarHandle QUIET_UNTIL = quietUntilHandle();

    private final @Nullable V value;
    private final boolean versioned;
    private final long version;
    private final int weight;
    private final long readAtNanos;
    private final long expiresAtNanos;

    /** Until then a hit is only a hit. After it, the copy has expired or is due for a refresh. */
    private volatile long quietUntilNanos;

    /**
     * @param readAtNanos when the read was sent
     */
    public Copy(Fact<V> fact, long readAtNanos, long refreshAtNanos, long expiresAtNanos) {
        this.value = fact.value();
        this.versioned = fact.versioned();
        this.version = fact.version();
        this.weight = fact.weight();
        this.readAtNanos = readAtNanos;
        this.expiresAtNanos = expiresAtNanos;
        this.quietUntilNanos = Math.min(refreshAtNanos, expiresAtNanos);
    }

    /** An answer for the callers at hand, which is not kept. */
    public static <V> Copy<V> uncached(Fact<V> fact, long nowNanos) {
        return new Copy<>(fact, nowNanos, nowNanos, nowNanos);
    }

    public @Nullable V value() {
        return value;
    }

    public long version() {
        return version;
    }

    public Fact<V> fact() {
        return new Fact<>(value, versioned, version, weight);
    }

    public long expiresAtNanos() {
        return expiresAtNanos;
    }

    public boolean isDueForRefresh(long nowNanos) {
        return quietUntilNanos <= nowNanos && quietUntilNanos < expiresAtNanos;
    }

    /** Puts off a refresh that is due. Of concurrent callers, one gets true. */
    public boolean postponeRefresh(long nowNanos, long delayNanos) {
        long due = quietUntilNanos;
        return due <= nowNanos && QUIET_UNTIL.compareAndSet(this, due, Math.min(nowNanos + delayNanos, expiresAtNanos));
    }

    long quietUntilNanos() {
        return quietUntilNanos;
    }

    long readAtNanos() {
        return readAtNanos;
    }

    int weight() {
        return weight;
    }

    boolean isVersioned() {
        return versioned;
    }

    boolean isKept() {
        return expiresAtNanos > readAtNanos;
    }

    private static VarHandle quietUntilHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Copy.class, "quietUntilNanos", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Copy lacks its own field", e);
        }
    }
}
