package io.cocache.redis.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cocache.internal.format.Content;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.util.List;

/** Reads a key with {@code GET}, or a batch with {@code MGET}. Only a key that is no string needs a script. */
final class Get extends Call<Content> {
    private static final int MIN_BATCH = 4;
    private static final ProtocolKeyword MULTI = new Opaque("MULTI");
    private static final ProtocolKeyword EXEC = new Opaque("EXEC");

    /** A command that Lettuce does not recognise. It would take over the replies of a transaction that it did. */
    private record Opaque(String command) implements ProtocolKeyword {
        @Override
        public byte[] getBytes() {
            return command.getBytes(US_ASCII);
        }
    }

    private final Dispatcher dispatcher;
    private final List<String> batch;

    Get(Dispatcher dispatcher, byte[] key, List<String> batch) {
        super(key, 0);
        this.dispatcher = dispatcher;
        this.batch = batch;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    boolean mergesWith(Call<?> next) {
        return next instanceof Get other && other.batch == batch && batch.size() >= MIN_BATCH;
    }

    @Override
    void send(Exchange exchange) {
        List<Get> gets = exchange.calls();
        if (gets.size() > 1) {
            sendBatch(exchange, gets);
            return;
        }
        exchange.send(CommandType.GET, Request.arguments().add(key), exchange.contents(), this::found, failure -> {
            if (failure.is("WRONGTYPE")) {
                inspect();
            } else {
                exchange.failed(failure);
            }
        });
    }

    /**
     * {@code MGET} gives nil for a key of another type too. {@code EXISTS} gives that away, but only in one transaction
     * with it: a key that is created between the two would make up for the one that is no string.
     */
    private static void sendBatch(Exchange exchange, List<Get> gets) {
        CommandArgs<byte[], byte[]> keys = Request.arguments();
        gets.forEach(get -> keys.add(get.key));
        exchange.sendAhead(MULTI, Request.arguments());
        exchange.sendAhead(CommandType.EXISTS, keys);
        exchange.sendAhead(CommandType.MGET, keys);
        exchange.send(
                EXEC, Request.arguments(), exchange.contents(), reply -> foundAll(gets, Reply.list(reply)), failure -> {
                    if (failure.wasAnswered()) { // Redis 7.0 takes no transaction while it is out of memory
                        gets.forEach(Get::inspect);
                    } else {
                        exchange.failed(failure);
                    }
                });
    }

    private static void foundAll(List<Get> gets, List<Object> replies) {
        List<Object> values = Reply.list(replies.get(1));
        boolean onlyStrings = values.stream().filter(Content.class::isInstance).count() == (Long) replies.get(0);
        for (int i = 0; i < gets.size(); i++) {
            if (onlyStrings || values.get(i) instanceof Content) {
                gets.get(i).found(values.get(i));
            } else {
                gets.get(i).inspect();
            }
        }
    }

    private void found(Object reply) {
        succeed(reply instanceof Content content ? content : Content.NOTHING);
    }

    private void inspect() {
        follow(dispatcher.admit(Inspection.whole(key)));
    }
}
