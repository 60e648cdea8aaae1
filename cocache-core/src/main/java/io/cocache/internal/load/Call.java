package io.cocache.internal.load;

import io.cocache.internal.CacheName;
import io.cocache.internal.call.Caller;
import io.cocache.internal.key.Key;
import io.cocache.internal.local.Flight;
import io.cocache.spec.FillInTransactionMode;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The circumstances of one read, of one key or of many. */
public final class Call<K> {
    /** Who may benefit from this call's loads. */
    enum Reach {
        /** Everyone: it takes leases, and others wait for it. */
        SHARED,
        /** Redis alone: it sets fences and fills them, and nobody waits for it. */
        ALONE,
        /** Like {@link #ALONE}, once its transaction has committed. */
        AFTER_COMMIT,
        /** Its caller only. */
        UNCACHED
    }

    final CacheName cache;
    final boolean batch;
    final Reach reach;
    final @Nullable Transaction transaction;
    final @Nullable Nesting nesting;
    private final Executor on;
    private final @Nullable Source<K> source;
    private final Object leader;

    /** Describes a read that the current thread is starting. */
    public Call(
            CacheName cache,
            Executor on,
            @Nullable Source<K> source,
            boolean batch,
            @Nullable Transaction transaction,
            FillInTransactionMode fillMode) {
        this.cache = cache;
        this.on = on;
        this.source = source;
        this.batch = batch;
        this.transaction = transaction;
        this.reach = reachIn(transaction, fillMode);
        this.nesting = source == null ? null : Nesting.current();
        this.leader = this;
    }

    private Call(Call<K> original, Executor on, @Nullable Source<K> source, Reach reach) {
        this.cache = original.cache;
        this.on = on;
        this.source = source;
        this.batch = original.batch;
        this.transaction = original.transaction;
        this.reach = reach;
        this.nesting = original.nesting;
        this.leader = original.leader;
    }

    private static Reach reachIn(@Nullable Transaction transaction, FillInTransactionMode fillMode) {
        if (transaction == null) {
            return Reach.SHARED;
        }
        if (fillMode == FillInTransactionMode.NEVER) {
            return Reach.UNCACHED;
        }
        return transaction.readOnly() ? Reach.SHARED : Reach.AFTER_COMMIT;
    }

    public Call<K> withoutSource() {
        return new Call<>(this, on, null, reach);
    }

    public Call<K> continuingOn(Executor executor) {
        return new Call<>(this, executor, source, reach);
    }

    /** The same call, with no load that others may wait for. */
    public Call<K> alone() {
        return new Call<>(this, on, source, reach == Reach.SHARED ? Reach.ALONE : reach);
    }

    /** Where the call's steps run. */
    public Executor on() {
        return on;
    }

    public @Nullable Source<K> source() {
        return source;
    }

    public boolean isShared() {
        return reach == Reach.SHARED;
    }

    public <V> Flight<V> newFlight(Key<K> key, long nowNanos) {
        return new Flight<>(key, source != null, leader, nowNanos);
    }

    public boolean leads(Flight<?> flight) {
        return leader.equals(flight.leader());
    }

    public boolean isBlocking() {
        return on instanceof Caller;
    }

    /**
     * Whether this call may wait for the flight. A blocked thread may be the very one that an asynchronous leader needs
     * for its next step, and only the wait for a load has a timeout.
     */
    public boolean mayFollow(Flight<?> flight) {
        return flight.loads() || !isBlocking() || (flight.leader() instanceof Call<?> other && other.isBlocking());
    }

    public boolean isInterrupted() {
        return on instanceof Caller caller && caller.isInterrupted();
    }

    /** Whether an interrupt of the calling thread explains the failure. A loader that wraps one has cleared the flag. */
    boolean wasInterruptedBefore(Throwable failure) {
        return isInterrupted()
                || (isBlocking()
                        && source instanceof Source.Blocking
                        && failure.getCause() instanceof InterruptedException);
    }

    /** Whether its transaction has changed the key's source, and so must read neither level. */
    public boolean hasInvalidated(Key<K> key) {
        return transaction != null && transaction.hasInvalidated(cache.text(), key.encoded());
    }

    /** Whether one of this cache's own loaders made the call. */
    public boolean isNested() {
        return nesting != null && nesting.anyOf(cache, loader -> true);
    }

    public boolean isMadeByLoaderOf(Key<K> key) {
        return nesting != null && nesting.anyOf(cache, loader -> key.encoded().equals(loader.soleKey()));
    }

    /** Whether the flight cannot end before the loader that made this call has returned. */
    public boolean holdsUp(Flight<?> flight) {
        return nesting != null && nesting.anyOf(cache, loader -> loader.leader().equals(flight.leader()));
    }

    Nesting nest(@Nullable String soleKey) {
        return new Nesting(cache, leader, soleKey, nesting);
    }
}
