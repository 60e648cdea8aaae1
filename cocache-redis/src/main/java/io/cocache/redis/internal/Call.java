package io.cocache.redis.internal;

import io.cocache.internal.port.PortException;
import io.cocache.internal.time.Nanos;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something to ask of Redis, and its result. Any thread may create a call; once submitted, it belongs to the loop. */
abstract class Call<T> {
    /** Roughly the memory that a call takes apart from its data. */
    private static final int OVERHEAD_BYTES = 512;

    final CompletableFuture<T> result = new CompletableFuture<>();

    /** The key or sharded channel that chooses the server; empty if {@link #server} does. */
    final byte[] key;

    /** The memory that the call holds until it ends. */
    final long weight;

    /** The server to ask, whatever the topology says. */
    @Nullable
    Address server;

    /** Counted from the first time the call is sent, however often a server passes it on. */
    long deadlineNanos = Nanos.NEVER;

    int redirects;
    boolean asking;
    boolean needsSource;

    /** The write of the same key that waits for this one to end. */
    @Nullable
    Call<?> successor;

    private @Nullable Consumer<Call<?>> whenEnded;

    Call(byte[] key, long dataBytes) {
        this.key = key;
        weight = OVERHEAD_BYTES + key.length + dataBytes;
    }

    /** Whether it matters if the call was carried out although it failed. */
    boolean changes() {
        return false;
    }

    /** The key whose writes this call must keep its place among, if any. */
    @Nullable
    String orderedBy() {
        return null;
    }

    /** Whether one request can carry both this call and the next. */
    boolean mergesWith(Call<?> next) {
        return false;
    }

    /** Sends the exchange's calls, of which this is the first. */
    abstract void send(Exchange exchange);

    final Call<T> at(Address chosen) {
        server = chosen;
        return this;
    }

    final @Nullable Call<?> takeSuccessor() {
        Call<?> next = successor;
        successor = null;
        return next;
    }

    final boolean wasSent() {
        return deadlineNanos != Nanos.NEVER;
    }

    final void whenEnded(Consumer<Call<?>> action) {
        whenEnded = action;
    }

    final void succeed(T value) {
        end();
        result.complete(value);
    }

    final void fail(PortException failure) {
        end();
        result.completeExceptionally(failure);
    }

    /** Ends as a further call does. */
    final void follow(CompletableFuture<? extends T> further) {
        further.whenComplete((value, failure) -> {
            if (failure == null) {
                succeed(value);
            } else {
                fail(PortException.from(failure));
            }
        });
    }

    /** Gives up the call's place in the backlog and among its key's writes. */
    final void end() {
        Consumer<Call<?>> action = whenEnded;
        whenEnded = null;
        if (action != null) {
            action.accept(this);
        }
    }
}
