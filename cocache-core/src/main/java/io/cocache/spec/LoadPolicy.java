package io.cocache.spec;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The limits on one instance's calls to the source. Immutable; a field that is not given stays open to the other layers. */
public final class LoadPolicy {
    private final @Nullable Integer maxConcurrent;
    private final @Nullable Duration acquireTimeout;
    private final @Nullable Duration timeout;

    /** Gives no field. */
    public LoadPolicy() {
        this(null, null, null);
    }

    /** Runs at most this many loads at once; by default {@link CachePolicy#unlimited()}. */
    public LoadPolicy(int maxConcurrent) {
        this(maxConcurrent, null, null);
    }

    LoadPolicy(@Nullable Integer maxConcurrent, @Nullable Duration acquireTimeout, @Nullable Duration timeout) {
        this.maxConcurrent = maxConcurrent;
        this.acquireTimeout = acquireTimeout;
        this.timeout = timeout;
    }

    /** Rejects a load that has waited this long for its turn; by default 1 second. */
    public LoadPolicy withAcquireTimeout(Duration acquireTimeout) {
        return new LoadPolicy(maxConcurrent, Objects.requireNonNull(acquireTimeout), timeout);
    }

    /** Bounds asynchronous loads, and every wait for another caller's load; by default 30 seconds. */
    public LoadPolicy withTimeout(Duration timeout) {
        return new LoadPolicy(maxConcurrent, acquireTimeout, Objects.requireNonNull(timeout));
    }

    /** Returns the most loads at once, if given. */
    public @Nullable Integer maxConcurrent() {
        return maxConcurrent;
    }

    /** Returns how long a load waits for its turn, if given. */
    public @Nullable Duration acquireTimeout() {
        return acquireTimeout;
    }

    /** Returns how long a load is waited for, if given. */
    public @Nullable Duration timeout() {
        return timeout;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LoadPolicy that
                && Objects.equals(maxConcurrent, that.maxConcurrent)
                && Objects.equals(acquireTimeout, that.acquireTimeout)
                && Objects.equals(timeout, that.timeout);
    }

    @Override
    public int hashCode() {
        return Objects.hash(maxConcurrent, acquireTimeout, timeout);
    }

    @Override
    public String toString() {
        return "LoadPolicy[maxConcurrent=" + maxConcurrent + ", acquireTimeout=" + acquireTimeout + ", timeout="
                + timeout + "]";
    }
}
