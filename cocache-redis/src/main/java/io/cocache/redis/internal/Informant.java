package io.cocache.redis.internal;

import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server that is asked about the topology, on a connection of its own that is opened when needed. */
final class Informant implements Link.Owner {
    final Address address;

    private final Loop loop;
    private final RedisURI uri;
    private final long timeoutNanos;
    private @Nullable CompletableFuture<Link> link;

    Informant(Loop loop, RedisURI uri, long timeoutNanos) {
        this.loop = loop;
        this.uri = uri;
        this.timeoutNanos = timeoutNanos;
        address = Address.of(uri);
    }

    /** The reply's strings are text. It fails with a {@code PortException}. */
    CompletableFuture<Object> ask(ProtocolKeyword command, CommandArgs<byte[], byte[]> arguments) {
        return link().thenCompose(open -> {
            CompletableFuture<Object> reply = new CompletableFuture<>();
            open.ask(command, arguments, reply::complete, failure -> fail(reply, failure));
            return reply;
        });
    }

    private CompletableFuture<Link> link() {
        if (link == null || link.isCompletedExceptionally()) {
            CompletableFuture<Link> opening = new CompletableFuture<>();
            loop.connect(
                    uri,
                    opened -> opening.complete(new Link(loop, address, opened, timeoutNanos, this)),
                    why -> fail(opening, Failure.unanswered(why)));
            link = opening;
        }
        return link;
    }

    private void fail(CompletableFuture<?> future, Failure failure) {
        future.completeExceptionally(failure.toException(address, false));
    }

    @Override
    public void lost(Link gone, String why, boolean silent) {
        link = null;
    }

    void close() {
        if (link != null) {
            link.thenAccept(Link::retire);
        }
    }
}
