package io.cocache.redis.internal;

import io.cocache.internal.format.Space;
import io.cocache.internal.port.PortException;
import io.lettuce.core.protocol.CommandArgs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key's share in a script that follows {@code prelude/change.lua}. Neighbours with the same script and space go in
 * one request, since starting a script costs Redis more than most of them do.
 */
abstract class Change<T> extends Call<T> {
    static final byte[] NONE = {};

    private static final int APPLIED = 1;
    private static final int OWED = 2;

    private final Announcer announcer;
    private final Script script;
    private final Space space;
    private final byte[] announcement;

    Change(Script script, Announcer announcer, Space space, byte[] key, byte[] announcement, long dataBytes) {
        super(key, announcement.length + dataBytes);
        this.script = script;
        this.announcer = announcer;
        this.space = space;
        this.announcement = announcement;
    }

    /** Adds the arguments that the script lists. */
    abstract void addArguments(CommandArgs<byte[], byte[]> arguments, Exchange exchange);

    abstract T decode(boolean applied, @Nullable Object detail);

    @Override
    final boolean changes() {
        return true;
    }

    @Override
    boolean mergesWith(Call<?> next) {
        return next instanceof Change<?> other && other.script == script && other.space.equals(space);
    }

    @Override
    final void send(Exchange exchange) {
        List<Change<?>> changes = exchange.calls();
        CommandArgs<byte[], byte[]> arguments =
                exchange.script(script).add(exchange.deadlineMillis()).add(announcer.channelForScripts(space));
        for (Change<?> change : changes) {
            change.addArguments(arguments.add(change.announcement), exchange);
        }
        exchange.run(arguments, exchange.contents(), reply -> {
            if (reply.equals(Reply.NIL)) {
                exchange.refusedAsLate();
                PortException late = PortException.notApplied(
                        "Redis at " + exchange.server() + " refused the write, which reached it after its deadline",
                        null);
                changes.forEach(change -> change.fail(late));
                return;
            }
            List<Object> replies = Reply.list(reply);
            for (int i = 0; i < changes.size(); i++) {
                changes.get(i).settle(replies.get(i));
            }
        });
    }

    private void settle(Object reply) {
        List<?> pair = reply instanceof List<?> list ? list : null;
        long status = (Long) (pair == null ? reply : pair.get(0));
        T value = decode((status & APPLIED) != 0, pair == null ? null : pair.get(1));
        if ((status & OWED) == 0) {
            succeed(value);
        } else {
            follow(announcer.announce(space, announcement).thenApply(announced -> value));
        }
    }
}
