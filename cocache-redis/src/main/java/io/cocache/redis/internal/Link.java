package io.cocache.redis.internal;

import io.cocache.internal.time.Nanos;
import io.cocache.internal.time.Time;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection for commands, from its opening to its loss. It is never reopened, so nothing is ever sent twice. It
 * times its requests out, and closes itself when the server has said nothing for a whole timeout.
 */
final class Link {
    /** Bounds what is on its way, so that a huge batch does not time out behind its own beginning. */
    private static final long WINDOW_BYTES = 4 << 20;

    interface Owner {
        /** There is room for more requests. */
        default void drained() {}

        /** Called once, before the requests in flight fail. */
        void lost(Link link, String why, boolean silent);
    }

    final Address address;
    final ServerClock clock = new ServerClock();

    private final Loop loop;
    private final StatefulConnection<byte[], byte[]> connection;
    private final Owner owner;
    private final Deque<Request> inFlight = new ArrayDeque<>();
    private final Set<Script> scriptsSent = new HashSet<>();
    private List<Request> unflushed = new ArrayList<>();
    private long timeoutNanos;
    private long bytesInFlight;
    private long quietSinceNanos;
    private long alarmNanos = Nanos.NEVER;
    private Time.@Nullable Timer alarm;
    private boolean retired;
    private boolean lost;

    Link(Loop loop, Address address, StatefulConnection<byte[], byte[]> connection, long timeoutNanos, Owner owner) {
        this.loop = loop;
        this.address = address;
        this.connection = connection;
        this.timeoutNanos = timeoutNanos;
        this.owner = owner;
        connection.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                lose("the connection was closed", false);
            }
        });
    }

    void setTimeout(long nanos) {
        timeoutNanos = nanos;
    }

    boolean hasRoom() {
        return bytesInFlight < WINDOW_BYTES;
    }

    /** Whether this is the script's first use on this connection, so that the server may not know it. */
    boolean introduces(Script script) {
        return scriptsSent.add(script);
    }

    /** Sends a small request at once. The strings of its reply are text. */
    void ask(
            ProtocolKeyword command,
            CommandArgs<byte[], byte[]> arguments,
            Consumer<Object> replied,
            Consumer<Failure> failed) {
        add(new Request(this, command, arguments, Reply::text, loop.nanos() + timeoutNanos, 0, replied, failed));
        flush();
    }

    void readClock(Runnable then, Consumer<Failure> failed) {
        long sentNanos = loop.nanos();
        ask(
                CommandType.TIME,
                Request.arguments(),
                reply -> {
                    List<Object> time = Reply.list(reply);
                    long micros =
                            Long.parseLong((String) time.get(0)) * 1_000_000 + Long.parseLong((String) time.get(1));
                    clock.observe(micros, sentNanos, loop.nanos());
                    then.run();
                },
                failed);
    }

    /** Adds a request to those that the next {@link #flush} writes. */
    void add(Request request) {
        if (lost) {
            request.fail(Failure.unanswered("the connection was closed"));
            return;
        }
        if (inFlight.isEmpty()) {
            quietSinceNanos = loop.nanos();
        }
        inFlight.add(request);
        unflushed.add(request);
        bytesInFlight += request.weight;
        wakeBy(request.deadlineNanos);
    }

    void flush() {
        if (!lost && !unflushed.isEmpty()) {
            List<Request> requests = unflushed;
            unflushed = new ArrayList<>();
            connection.dispatch(requests);
        }
    }

    void answered(Request request) {
        if (inFlight.remove(request)) { // it is the first
            bytesInFlight -= request.weight;
            quietSinceNanos = loop.nanos();
            if (retired) {
                loop.execute(this::retire);
            } else {
                owner.drained();
            }
        }
    }

    /** Closes the connection as soon as what is in flight has been answered. */
    void retire() {
        retired = true;
        if (inFlight.isEmpty()) {
            lose("the connection is no longer needed", false);
        }
    }

    void lose(String why, boolean silent) {
        if (lost) {
            return;
        }
        lost = true;
        if (alarm != null) {
            alarm.cancel();
        }
        loop.close(connection);
        owner.lost(this, why, silent);
        for (Request request = inFlight.poll(); request != null; request = inFlight.poll()) {
            request.fail(Failure.unanswered(why));
        }
    }

    /** One timer serves all requests: on a healthy link it rings once per timeout. */
    private void wakeBy(long nanos) {
        if (nanos < alarmNanos) {
            if (alarm != null) {
                alarm.cancel();
            }
            alarmNanos = nanos;
            alarm = loop.schedule(nanos - loop.nanos(), this::expire);
        }
    }

    private void expire() {
        alarm = null;
        alarmNanos = Nanos.NEVER;
        if (inFlight.isEmpty()) {
            return;
        }
        long now = loop.nanos();
        String why = "it did not answer within " + timeoutNanos / 1_000_000 + " ms";
        long next = quietSinceNanos + timeoutNanos;
        if (next <= now + timeoutNanos / 100) { // so that the caller who times out first already finds the link closed
            if (next <= now) {
                lose(why, true);
            } else {
                wakeBy(next);
            }
            return;
        }
        for (Request request : List.copyOf(inFlight)) {
            if (request.deadlineNanos <= now) {
                request.fail(Failure.unanswered(why));
            } else {
                next = Math.min(next, request.deadlineNanos);
            }
        }
        wakeBy(next);
    }
}
