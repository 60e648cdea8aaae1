package io.cocache.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cocache.internal.format.Space;
import io.cocache.internal.port.PortException;
import io.lettuce.core.protocol.CommandType;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes: from within scripts where it can, and otherwise right after them. */
final class Announcer {
    private static final Logger log = LoggerFactory.getLogger(Announcer.class);

    private final Dispatcher dispatcher;
    private final boolean sharded;
    private boolean atomic;

    Announcer(Dispatcher dispatcher, boolean sharded) {
        this.dispatcher = dispatcher;
        this.sharded = sharded;
        atomic = !sharded;
    }

    boolean isSharded() {
        return sharded;
    }

    /** Whether no write so far could have been applied without its announcement. */
    boolean isAtomic() {
        return atomic;
    }

    byte[] channelForScripts(Space space) {
        return sharded ? Change.NONE : space.channel().getBytes(UTF_8);
    }

    /** Announces what a script has left unannounced. */
    CompletableFuture<Object> announce(Space space, byte[] message) {
        byte[] channel = space.channel().getBytes(UTF_8);
        return dispatcher.admit(publication(channel, channel, message)).exceptionally(failure -> {
            throw PortException.unknown(
                    "Redis took the write, but other instances may not have been told. "
                            + PortException.from(failure).getMessage(),
                    null);
        });
    }

    /** Publishes from a server, provided that it takes writes, and the way that their announcements go. */
    CompletableFuture<Object> beat(Address server, byte[] channel, byte[] message) {
        Call<Object> script = new Call<>(Change.NONE, 0) {
            @Override
            boolean changes() {
                return true;
            }

            @Override
            void send(Exchange exchange) {
                exchange.run(
                        exchange.script(Script.BEAT)
                                .add(sharded ? Change.NONE : channel)
                                .add(message),
                        Reply::text,
                        this::succeed);
            }
        };
        return dispatcher
                .admit(script.at(server))
                .thenCompose(published -> published.equals(1L)
                        ? CompletableFuture.completedFuture(published)
                        : dispatcher.admit(
                                publication(Change.NONE, channel, message).at(server)));
    }

    private Query publication(byte[] key, byte[] channel, byte[] message) {
        if (atomic) {
            atomic = false;
            log.warn("Redis did not let a script publish, so announcements follow their writes in a second step.");
        }
        return new Query(
                key,
                sharded ? CommandType.SPUBLISH : CommandType.PUBLISH,
                arguments -> arguments.add(channel).add(message),
                Reply::text);
    }
}
