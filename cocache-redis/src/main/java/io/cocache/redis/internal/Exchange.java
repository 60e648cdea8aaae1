package io.cocache.redis.internal;

import io.cocache.internal.format.Content;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** One attempt to carry out some calls with one request, as the calls see it. */
final class Exchange {
    private final Node node;
    private final Link link;
    private final List<Call<?>> calls;
    private final long sentNanos;
    private final long deadlineNanos;
    private final long weight;
    private boolean withSource;

    Exchange(Node node, Link link, List<Call<?>> calls, long sentNanos, long weight) {
        this.node = node;
        this.link = link;
        this.calls = calls;
        this.sentNanos = sentNanos;
        this.weight = weight;
        deadlineNanos = calls.get(0).deadlineNanos;
    }

    /** The calls, which are all of the class of the first. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <C extends Call<?>> List<C> calls() {
        return (List<C>) calls;
    }

    /** The server's clock reads at least this when the caller is told of a timeout. */
    long deadlineMillis() {
        return link.clock.earliestMillis(deadlineNanos);
    }

    /** The moment on the server's clock when something that is written now has lived this long, or a little before. */
    long expiryMillis(long lifetimeMillis) {
        return link.clock.earliestMillis(sentNanos) + lifetimeMillis;
    }

    /** Reads the strings of a reply as what keys hold. */
    Function<ByteBuffer, Content> contents() {
        long serverNowMillis = link.clock.latestMillis(sentNanos);
        return string -> Content.parse(string, serverNowMillis);
    }

    /** The server found the request late, which may mean that its clock was set. */
    void refusedAsLate() {
        node.readClock();
    }

    boolean inCluster() {
        return node.inCluster;
    }

    Address server() {
        return link.address;
    }

    /** Sends the request. If it fails, the calls are retried or failed without their help. */
    void send(
            ProtocolKeyword command,
            CommandArgs<byte[], byte[]> arguments,
            Function<ByteBuffer, ?> strings,
            Consumer<Object> replied) {
        send(command, arguments, strings, replied, this::failed);
    }

    void send(
            ProtocolKeyword command,
            CommandArgs<byte[], byte[]> arguments,
            Function<ByteBuffer, ?> strings,
            Consumer<Object> replied,
            Consumer<Failure> failed) {
        if (calls.get(0).asking) {
            sendAhead(CommandType.ASKING, Request.arguments());
        }
        link.add(new Request(link, command, arguments, strings, deadlineNanos, weight, replied, failed));
    }

    /** Sends a command before the request, and ignores its outcome. */
    void sendAhead(ProtocolKeyword command, CommandArgs<byte[], byte[]> arguments) {
        link.add(new Request(link, command, arguments, Reply::text, deadlineNanos, 0, reply -> {}, failure -> {}));
    }

    /** The arguments of a script so far: itself and the calls' keys. Add the rest, and pass them to {@link #run}. */
    CommandArgs<byte[], byte[]> script(Script script) {
        withSource = link.introduces(script);
        for (Call<?> call : calls) {
            withSource |= call.needsSource;
        }
        CommandArgs<byte[], byte[]> arguments = Request.arguments().add(withSource ? script.source : script.sha);
        if (calls.get(0).key.length == 0) {
            return arguments.add(0);
        }
        arguments.add(calls.size());
        for (Call<?> call : calls) {
            arguments.add(call.key);
        }
        return arguments;
    }

    void run(CommandArgs<byte[], byte[]> script, Function<ByteBuffer, ?> strings, Consumer<Object> replied) {
        send(withSource ? CommandType.EVAL : CommandType.EVALSHA, script, strings, replied);
    }

    void failed(Failure failure) {
        node.failed(link, calls, failure);
    }
}
