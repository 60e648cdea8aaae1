package io.cocache.redis.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cocache.internal.format.Content;
import io.cocache.internal.port.Port;
import io.lettuce.core.protocol.CommandArgs;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Looks at one key of any type, with a script that changes nothing. */
final class Inspection<T> extends Call<T> {
    private static final byte[] HEADER = "header".getBytes(US_ASCII);
    private static final byte[] PAYLOAD = "payload".getBytes(US_ASCII);

    private final Script script;
    private final List<byte[]> arguments;
    private final Function<Object, T> decoder;

    private Inspection(Script script, byte[] key, List<byte[]> arguments, Function<Object, T> decoder) {
        super(key, arguments.stream().mapToLong(argument -> argument.length).sum());
        this.script = script;
        this.arguments = arguments;
        this.decoder = decoder;
    }

    static Inspection<Content> header(byte[] key) {
        return new Inspection<>(Script.READ, key, List.of(HEADER), Inspection::content);
    }

    static Inspection<Content> whole(byte[] key) {
        return new Inspection<>(Script.READ, key, List.of(PAYLOAD), Inspection::content);
    }

    static Inspection<Optional<Content>> ifChanged(byte[] key, byte[] digest) {
        return new Inspection<>(
                Script.READ,
                key,
                List.of(PAYLOAD, digest),
                reply -> reply.equals(Reply.NIL) ? Optional.empty() : Optional.of(content(reply)));
    }

    /** Counts a set's fields, or the one that is given. */
    static Inspection<Port.Count> count(byte[] key, List<byte[]> field) {
        return new Inspection<>(Script.COUNT, key, field, reply -> {
            List<Object> pair = Reply.list(reply);
            return new Port.Count(content(pair.get(0)), (Long) pair.get(1));
        });
    }

    /** Decodes what {@code prelude/content.lua} calls content. An entry was decoded as it was read. */
    static Content content(Object reply) {
        if (reply instanceof Content entry) {
            return entry;
        }
        if (reply instanceof Long code) {
            return code == 0 ? Content.NOTHING : code == -1 ? Content.NEWER : Content.FOREIGN;
        }
        long remaining = (Long) Reply.list(reply).get(0);
        return new Content.Members(List.of(), remaining < 0 ? Content.FOREVER : remaining);
    }

    @Override
    void send(Exchange exchange) {
        CommandArgs<byte[], byte[]> all = exchange.script(script);
        arguments.forEach(all::add);
        exchange.run(all, exchange.contents(), reply -> succeed(decoder.apply(reply)));
    }
}
