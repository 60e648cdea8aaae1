package io.cocache.spec;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How instances agree that one of them loads a missing key. Immutable; a field that is not given stays open to the
 * other layers.
 */
public final class LeasePolicy {
    private final @Nullable Duration ttl;
    private final @Nullable Duration wait;

    /** Gives no field. */
    public LeasePolicy() {
        this(null, null);
    }

    /** Lets the first instance to miss claim the load for this long; by default 10 seconds. */
    public LeasePolicy(Duration ttl) {
        this(Objects.requireNonNull(ttl), null);
    }

    LeasePolicy(@Nullable Duration ttl, @Nullable Duration wait) {
        this.ttl = ttl;
        this.wait = wait;
    }

    /** Has the others wait this long in all before they load for themselves; by default 2 seconds. */
    public LeasePolicy withWait(Duration wait) {
        return new LeasePolicy(ttl, Objects.requireNonNull(wait));
    }

    /** Returns how long a claim lasts, if given. */
    public @Nullable Duration ttl() {
        return ttl;
    }

    /** Returns how long others wait, if given. */
    public @Nullable Duration waitTime() {
        return wait;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LeasePolicy that && Objects.equals(ttl, that.ttl) && Objects.equals(wait, that.wait);
    }

    @Override
    public int hashCode() {
        return Objects.hash(ttl, wait);
    }

    @Override
    public String toString() {
        return "LeasePolicy[ttl=" + ttl + ", wait=" + wait + "]";
    }
}
