package io.cocache.redis.internal;

import io.cocache.internal.format.Content;
import io.cocache.internal.format.SetFormat;
import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a set's elements. A large set takes a second round trip, since a script would copy it at thrice the cost. */
final class GetSet extends Call<Content> {
    private static final int MAX_FIELDS_BY_SCRIPT = 1000;

    private final Dispatcher dispatcher;

    GetSet(Dispatcher dispatcher, byte[] key) {
        super(key, 0);
        this.dispatcher = dispatcher;
    }

    @Override
    void send(Exchange exchange) {
        exchange.run(exchange.script(Script.READ).add("fields").add(MAX_FIELDS_BY_SCRIPT), Reply::bytes, reply -> {
            Content found = reply instanceof byte[] header
                    ? exchange.contents().apply(ByteBuffer.wrap(header))
                    : Inspection.content(reply);
            if (!(found instanceof Content.Members set)) {
                succeed(found);
            } else if (Reply.list(reply).size() > 1) {
                succeed(members(Reply.list(reply).get(1), set.remainingMillis()));
            } else {
                follow(dispatcher
                        .admit(new Query(key, CommandType.HKEYS, arguments -> arguments.add(key), Reply::bytes))
                        .thenApply(fields -> members(fields, set.remainingMillis())));
            }
        });
    }

    private static Content members(Object reply, long remainingMillis) {
        List<Object> fields = Reply.list(reply);
        List<byte[]> elements = new ArrayList<>(fields.size());
        boolean marked = false;
        for (Object item : fields) {
            byte[] field = (byte[]) item;
            if (SetFormat.isElement(field)) {
                elements.add(SetFormat.element(field));
            } else {
                marked |= Arrays.equals(field, SetFormat.markerField());
            }
        }
        if (marked) {
            return new Content.Members(elements, remainingMillis);
        }
        return fields.isEmpty() ? Content.NOTHING : Content.FOREIGN; // it changed between the two round trips
    }
}
