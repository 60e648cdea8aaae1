package io.cocache.internal.channel;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.cocache.Invalidation;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.stats.SummaryLog;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one listener on the runtime's executor, in order and one call at a time. A backlog becomes one "all". */
final class Mailbox {
    private static final Logger log = LoggerFactory.getLogger(Mailbox.class);
    private static final int CAPACITY = 10_000;

    private final Parts<?, ?> parts;
    private final Consumer<? super Invalidation> listener;
    private final SummaryLog failureLog;

    @GuardedBy("this")
    private final Queue<Invalidation> backlog = new ArrayDeque<>();

    @GuardedBy("this")
    private boolean delivering;

    @GuardedBy("this")
    private boolean closed;

    Mailbox(Parts<?, ?> parts, Consumer<? super Invalidation> listener) {
        this.parts = parts;
        this.listener = listener;
        this.failureLog = new SummaryLog(log, parts.time());
    }

    void post(Invalidation invalidation) {
        if (enqueue(invalidation)) {
            parts.calls().executor().execute(this::deliver);
        }
    }

    /** Returns whether a delivery must be started. */
    private synchronized boolean enqueue(Invalidation invalidation) {
        if (backlog.size() < CAPACITY) {
            backlog.add(invalidation);
        } else {
            backlog.clear();
            backlog.add(new Invalidation.All());
        }
        boolean idle = !delivering;
        delivering = true;
        return idle;
    }

    private void deliver() {
        for (Invalidation next = next(); next != null; next = next()) {
            try {
                listener.accept(next);
            } catch (Throwable failure) { // whatever it is, later invalidations are still owed
                failureLog.warn(() -> parts.name().says("an invalidation listener failed."), failure);
            }
        }
    }

    private synchronized @Nullable Invalidation next() {
        Invalidation next = closed ? null : backlog.poll();
        delivering = next != null;
        return next;
    }

    synchronized void close() {
        closed = true;
    }
}
