package io.cocache.redis.internal;

import io.cocache.internal.port.Subscription;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One channel of a {@link Feed}: how far its subscription has come, and who listens. */
final class Topic {
    private static final Logger log = LoggerFactory.getLogger(Topic.class);
    private static final String NOT_YET = "the subscription is not confirmed yet";

    /** One listener's subscription. Any thread may use it as such. */
    static final class Hold implements Subscription {
        private final CompletableFuture<Void> attempted = new CompletableFuture<>();
        private final Listener listener;
        private final Consumer<Hold> release;
        private volatile @Nullable String problem = NOT_YET;
        private volatile boolean closed;

        Hold(Listener listener, Consumer<Hold> release) {
            this.listener = listener;
            this.release = release;
        }

        @Override
        public CompletableFuture<Void> attempted() {
            return attempted;
        }

        @Override
        public @Nullable String problem() {
            return closed ? "the subscription is closed" : problem;
        }

        @Override
        public void close() {
            closed = true;
            attempted.complete(null);
            release.accept(this);
        }

        void report(@Nullable String current) {
            problem = current;
            attempted.complete(null);
        }

        private void tell(Consumer<Listener> event) {
            try {
                if (!closed) {
                    event.accept(listener);
                }
            } catch (RuntimeException e) {
                log.error("A listener of an invalidation channel failed", e);
            }
        }
    }

    final String channel;

    private final List<Hold> holds = new CopyOnWriteArrayList<>();
    private boolean requested;
    private boolean confirmed;
    private @Nullable String failure;

    Topic(String channel) {
        this.channel = channel;
    }

    /** The feed's problem is why messages may not flow although a subscription is confirmed. */
    void add(Hold hold, @Nullable String feedProblem) {
        holds.add(hold);
        if (confirmed) {
            hold.tell(Subscription.Listener::subscribed);
            hold.report(feedProblem);
        } else if (failure != null) {
            hold.report(failure);
        }
    }

    /** Returns whether that was the last listener. */
    boolean remove(Hold hold) {
        return holds.remove(hold) && holds.isEmpty();
    }

    boolean isConfirmed() {
        return confirmed;
    }

    /** Returns whether the subscription still had to be asked for. */
    boolean request() {
        boolean needed = !requested;
        requested = true;
        return needed;
    }

    void confirm(@Nullable String feedProblem) {
        confirmed = true;
        failure = null;
        tell(Subscription.Listener::subscribed);
        report(feedProblem);
    }

    /** Returns whether this is news. */
    boolean fail(String why) {
        boolean news = failure == null;
        requested = false;
        confirmed = false;
        failure = why;
        holds.forEach(hold -> hold.report(why));
        return news;
    }

    void report(@Nullable String feedProblem) {
        if (confirmed) {
            holds.forEach(hold -> hold.report(feedProblem));
        }
    }

    void tell(Consumer<Subscription.Listener> event) {
        if (confirmed) {
            holds.forEach(hold -> hold.tell(event));
        }
    }
}
