package io.cocache.redis.internal;

import io.cocache.internal.port.PortException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the primary that the sentinels name. It asks each of them every second, and all of them at once when one
 * publishes {@code +switch-master}, because a deposed primary may go on taking writes for seconds.
 *
 * <p>Sentinels learn of a failover one after another, so the answer with the highest epoch counts.
 */
final class SentinelTopology implements Topology {
    private static final Logger log = LoggerFactory.getLogger(SentinelTopology.class);
    private static final long POLL_NANOS = Duration.ofSeconds(1).toNanos();

    private record Answer(Address primary, long epoch) {}

    private final Loop loop;
    private final Servers servers;
    private final String name;
    private final long timeoutNanos;
    private final List<Sentinel> sentinels = new ArrayList<>();
    private final CompletableFuture<Void> attempted = new CompletableFuture<>();
    private @Nullable Answer current;
    private String lastFailure = "none has answered yet";

    SentinelTopology(RedisURI uri, Loop loop, long timeoutNanos, Servers servers) {
        this.loop = loop;
        this.servers = servers;
        this.timeoutNanos = timeoutNanos;
        name = uri.getSentinelMasterId();
        uri.getSentinels()
                .forEach(one -> sentinels.add(new Sentinel(Address.of(one).like(one))));
    }

    @Override
    public CompletableFuture<Void> start() {
        loop.repeat(POLL_NANOS, () -> {
            sentinels.forEach(Sentinel::listen);
            doubt();
        });
        sentinels.forEach(Sentinel::listen);
        doubt();
        return attempted;
    }

    @Override
    public List<Address> primaries() {
        return current == null ? List.of() : List.of(current.primary);
    }

    @Override
    public @Nullable Address primaryOf(int slot) {
        return current == null ? null : current.primary;
    }

    @Override
    public String problem() {
        return "No sentinel has named the primary '" + name + "': " + lastFailure;
    }

    @Override
    public void doubt() {
        sentinels.forEach(Sentinel::ask);
    }

    private void decide() {
        Answer best = null;
        boolean allHeard = true;
        for (Sentinel sentinel : sentinels) {
            allHeard &= sentinel.heard;
            if (sentinel.answer != null && (best == null || sentinel.answer.epoch > best.epoch)) {
                best = sentinel.answer;
            }
        }
        // Epochs start over when the sentinels are set up anew, which shows when the primary we know is gone.
        if (best != null && (current == null || best.epoch > current.epoch || servers.isDown(current.primary))) {
            boolean changed = current == null || !current.primary.equals(best.primary);
            current = best;
            if (changed) {
                log.info("The primary '{}' is at {}", name, best.primary);
                servers.primariesChanged();
            }
        }
        if ((current != null || allHeard) && attempted.complete(null) && current == null) {
            log.warn("{}. Calls fail until one does.", problem());
        }
    }

    private final class Sentinel implements Subscriber.Owner {
        private final RedisURI uri;
        private final Informant informant;
        private @Nullable Subscriber subscriber;
        private @Nullable Answer answer;
        private boolean heard;
        private boolean asking;
        private boolean askAgain;

        Sentinel(RedisURI uri) {
            this.uri = uri;
            informant = new Informant(loop, uri, timeoutNanos);
        }

        /** The epoch is asked first, so the address is at least as new. */
        void ask() {
            if (asking) {
                return;
            }
            asking = true;
            informant
                    .ask(CommandType.SENTINEL, Request.arguments().add("MASTER").add(name))
                    .thenCompose(state -> informant
                            .ask(
                                    CommandType.SENTINEL,
                                    Request.arguments()
                                            .add("GET-MASTER-ADDR-BY-NAME")
                                            .add(name))
                            .thenApply(address -> parse(Reply.list(address), Reply.list(state))))
                    .whenComplete(this::answered);
        }

        private Answer parse(List<Object> address, List<Object> state) {
            return new Answer(
                    new Address((String) address.get(0), Integer.parseInt((String) address.get(1))),
                    Long.parseLong((String) state.get(state.indexOf("config-epoch") + 1)));
        }

        private void answered(@Nullable Answer given, @Nullable Throwable failure) {
            asking = false;
            heard = true;
            answer = given;
            if (failure != null) {
                lastFailure = String.valueOf(PortException.from(failure).getMessage());
                if (subscriber != null) {
                    subscriber.lose(lastFailure); // it may be dead too, and would never show it
                }
            }
            decide();
            if (askAgain) {
                askAgain = false;
                ask();
            }
        }

        void listen() {
            if (subscriber == null) {
                subscriber = new Subscriber(loop, uri, false, timeoutNanos, this);
            }
        }

        @Override
        public void opened() {
            if (subscriber != null) {
                subscriber.subscribe("+switch-master", () -> {}, refusal -> {}); // if refused, polling remains
            }
        }

        @Override
        public void message(String channel, byte[] message) {
            askAgain = asking;
            ask();
        }

        @Override
        public void lost(String why) {
            subscriber = null;
        }
    }
}
