package io.cocache.redis.internal;

import io.cocache.internal.format.Content;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;

/** Reads a key with {@code GET}, or a batch with {@code MGET}. Only a key that is no string needs a script. */
final class Get extends Call<Content> {
    private static final int MIN_BATCH = 4;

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
     * {@code MGET} gives nil for a key of another type too. {@code EXISTS}, in the same round trip, gives that away. It is
     * misled only if Redis reads the two from the socket separately, and another of the keys is created in between.
     */
    private static void sendBatch(Exchange exchange, List<Get> gets) {
        CommandArgs<byte[], byte[]> keys = Request.arguments();
        gets.forEach(get -> keys.add(get.key));
        long[] existing = {-1};
        exchange.sendAhead(CommandType.EXISTS, keys, count -> existing[0] = (Long) count);
        exchange.send(CommandType.MGET, keys, exchange.contents(), reply -> {
            List<Object> values = Reply.list(reply);
            boolean onlyStrings =
                    values.stream().filter(Content.class::isInstance).count() == existing[0];
            for (int i = 0; i < gets.size(); i++) {
                if (onlyStrings || values.get(i) instanceof Content) {
                    gets.get(i).found(values.get(i));
                } else {
                    gets.get(i).inspect();
                }
            }
        });
    }

    private void found(Object reply) {
        succeed(reply instanceof Content content ? content : Content.NOTHING);
    }

    private void inspect() {
        follow(dispatcher.admit(Inspection.whole(key)));
    }
}
