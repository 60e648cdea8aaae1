package io.cocache.redis.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cocache.internal.format.Content;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.util.Collections;
import java.util.List;

/** Reads a key with {@code GET}, or a batch with {@code MGET}. Only a key that is no string needs a script. */
final class Get extends Call<Content> {
    private static final int MIN_BATCH = 4;
    private static final long UNCOUNTED = -1;
    private static final ProtocolKeyword MULTI = new Opaque("MULTI");
    private static final ProtocolKeyword EXEC = new Opaque("EXEC");

    /** A command that Lettuce does not recognise. It would take over the replies of a transaction that it did. */
    private record Opaque(String command) implements ProtocolKeyword {
        @Override
        public byte[] getBytes() {
            return command.getBytes(US_ASCII);
        }
    }

    /** What the keys of one read share. It compares by identity. */
    static final class Batch {
        private final Dispatcher dispatcher;
        private final Gaps gaps;
        private final int size;

        Batch(Dispatcher dispatcher, Gaps gaps, int size) {
            this.dispatcher = dispatcher;
            this.gaps = gaps;
            this.size = size;
        }
    }

    private final Batch batch;

    Get(Batch batch, byte[] key) {
        super(key, 0);
        this.batch = batch;
    }

    @Override
    boolean mergesWith(Call<?> next) {
        return next instanceof Get other && other.batch.equals(batch) && batch.size >= MIN_BATCH;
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
     * {@code MGET} gives nil for a key of another type too, so each nil is read again. While nils are likely, {@code
     * EXISTS} saves that round trip, but only in one transaction with it: a key that is created between the two would
     * make up for the one that is no string.
     */
    private void sendBatch(Exchange exchange, List<Get> gets) {
        CommandArgs<byte[], byte[]> keys = Request.arguments();
        gets.forEach(get -> keys.add(get.key));
        if (!batch.gaps.areLikely()) {
            exchange.send(CommandType.MGET, keys, exchange.contents(), reply -> foundAll(gets, reply, UNCOUNTED));
            return;
        }
        exchange.sendAhead(MULTI, Request.arguments());
        exchange.sendAhead(CommandType.EXISTS, keys);
        exchange.sendAhead(CommandType.MGET, keys);
        exchange.send(
                EXEC,
                Request.arguments(),
                exchange.contents(),
                reply -> foundAll(
                        gets, Reply.list(reply).get(1), (Long) Reply.list(reply).get(0)),
                failure -> {
                    if (failure.wasAnswered()) { // Redis 7.0 takes no transaction while it is out of memory
                        gets.forEach(Get::inspect);
                    } else {
                        exchange.failed(failure);
                    }
                });
    }

    private void foundAll(List<Get> gets, Object reply, long existing) {
        List<Object> values = Reply.list(reply);
        int strings = values.size() - Collections.frequency(values, Reply.NIL);
        batch.gaps.note(strings < values.size());
        for (int i = 0; i < gets.size(); i++) {
            if (strings == existing || values.get(i) instanceof Content) {
                gets.get(i).found(values.get(i));
            } else {
                gets.get(i).readAlone();
            }
        }
    }

    private void readAlone() {
        follow(batch.dispatcher.admit(new Get(new Batch(batch.dispatcher, batch.gaps, 1), key)));
    }

    private void found(Object reply) {
        succeed(reply instanceof Content content ? content : Content.NOTHING);
    }

    private void inspect() {
        follow(batch.dispatcher.admit(Inspection.whole(key)));
    }
}
