package io.cocache.redis.internal;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;

/** One plain command, whose result is its {@link Reply}. */
final class Query extends Call<Object> {
    private final ProtocolKeyword command;
    private final Consumer<CommandArgs<byte[], byte[]>> arguments;
    private final Function<ByteBuffer, ?> strings;

    Query(
            byte[] key,
            ProtocolKeyword command,
            Consumer<CommandArgs<byte[], byte[]>> arguments,
            Function<ByteBuffer, ?> strings) {
        super(key, 0);
        this.command = command;
        this.arguments = arguments;
        this.strings = strings;
    }

    static Call<Object> to(
            Address server,
            ProtocolKeyword command,
            Consumer<CommandArgs<byte[], byte[]>> arguments,
            Function<ByteBuffer, ?> strings) {
        return new Query(new byte[0], command, arguments, strings).at(server);
    }

    @Override
    void send(Exchange exchange) {
        CommandArgs<byte[], byte[]> all = Request.arguments();
        arguments.accept(all);
        exchange.send(command, all, strings, this::succeed);
    }
}
