package io.cocache.redis.internal;

import io.cocache.internal.port.PortException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Takes calls from any thread to the loop, bounds their number, and keeps the writes of each key in order.
 *
 * <p>A write waits for the key's previous one as long as a server could hand that back unexecuted:
 *
 * <pre>
 *   put is sent, then delete
 *   Redis has forgotten the put script, and runs the delete
 *   put is sent again with its source, and brings the deleted value back
 * </pre>
 *
 * <p>Outside Cluster nothing hands back a script that comes with its source. So those that have waited are sent that way,
 * all at once, and a busy key is not held to one write per round trip.
 */
final class Dispatcher {
    private final Loop loop;
    private final Servers servers;
    private final boolean inCluster;
    private final long maxBacklogBytes;
    private final Queue<List<? extends Call<?>>> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean drainDue = new AtomicBoolean();
    private final AtomicLong backlogBytes = new AtomicLong();
    private final Map<String, Call<?>> lastWrites = new HashMap<>();
    private final Queue<Call<?>> released = new ArrayDeque<>();
    private final Consumer<Call<?>> ended = this::ended;
    private final Runnable drain = this::drain;
    private volatile boolean closed;

    Dispatcher(Loop loop, Servers servers, boolean inCluster, long maxBacklogBytes) {
        this.loop = loop;
        this.servers = servers;
        this.inCluster = inCluster;
        this.maxBacklogBytes = maxBacklogBytes;
    }

    /** Any thread may call this. A batch of any size is taken whole, unless the backlog is already full. */
    void submit(List<? extends Call<?>> calls) {
        if (backlogBytes.get() >= maxBacklogBytes) {
            PortException full = PortException.notApplied(
                    "Too many calls are waiting for Redis. Limit how many asynchronous calls run at once.", null);
            calls.forEach(call -> call.fail(full));
        } else {
            admit(calls);
        }
    }

    <T> CompletableFuture<T> submit(Call<T> call) {
        submit(List.of(call));
        return call.result;
    }

    /** Like {@link #submit}, whatever the backlog: for heartbeats, and the further steps of calls that were taken. */
    <T> CompletableFuture<T> admit(Call<T> call) {
        admit(List.of(call));
        return call.result;
    }

    private void admit(List<? extends Call<?>> calls) {
        long weight = 0;
        for (Call<?> call : calls) {
            weight += call.weight;
        }
        backlogBytes.addAndGet(weight);
        inbox.add(calls);
        if (!drainDue.get() && drainDue.compareAndSet(false, true)) {
            loop.execute(drain);
        }
        if (closed) {
            refuseInbox();
        }
    }

    private void drain() {
        drainDue.set(false);
        for (List<? extends Call<?>> calls = inbox.poll(); calls != null; calls = inbox.poll()) {
            for (Call<?> call : calls) {
                call.whenEnded(ended);
                String key = call.orderedBy();
                Call<?> earlier = key == null ? null : lastWrites.put(key, call);
                if (earlier == null) {
                    servers.route(call);
                } else if (earlier.needsSource && !inCluster) {
                    call.needsSource = true;
                    servers.route(call);
                } else {
                    earlier.successor = call;
                }
            }
        }
    }

    private void ended(Call<?> call) {
        backlogBytes.addAndGet(-call.weight);
        String key = call.orderedBy();
        if (key != null && !lastWrites.remove(key, call)) {
            releaseSuccessors(call);
        }
    }

    /** A released write may fail at once and release the next, which must not deepen the stack. */
    private void releaseSuccessors(Call<?> call) {
        boolean outermost = released.isEmpty();
        for (Call<?> next = call.takeSuccessor(); next != null; next = inCluster ? null : next.takeSuccessor()) {
            next.needsSource = !inCluster;
            released.add(next);
        }
        while (outermost && !released.isEmpty()) {
            servers.route(released.element());
            released.remove();
        }
    }

    /** Any thread may call this. Later calls fail. */
    void close() {
        closed = true;
        refuseInbox();
    }

    private void refuseInbox() {
        for (List<? extends Call<?>> calls = inbox.poll(); calls != null; calls = inbox.poll()) {
            for (Call<?> call : calls) {
                backlogBytes.addAndGet(-call.weight);
                call.fail(Servers.closedFailure());
            }
        }
    }
}
