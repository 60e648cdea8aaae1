package io.cocache.redis.internal;

import io.cocache.internal.port.PortException;
import io.cocache.internal.time.Nanos;
import io.cocache.internal.time.Time;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One primary: the calls that wait for it, and a {@link Link} that is replaced whenever it is lost.
 *
 * <p>A node is up while it has a link, and down while it has a problem; then calls fail at once. In between, which is on
 * its first attempt to connect and the first after a healthy link was cut, calls wait for one timeout at most.
 */
final class Node implements Link.Owner {
    private static final Logger log = LoggerFactory.getLogger(Node.class);
    private static final int MAX_MERGED_CALLS = 256;
    private static final long MAX_MERGED_BYTES = 1 << 20;

    /** Whoever routes calls to nodes. */
    interface Router {
        /** These calls were sent, and the server refused them or did not answer. */
        void failed(Node node, List<Call<?>> calls, Failure failure);

        /** This call was not sent, and the node will not send it. */
        void route(Call<?> call);

        void connected(Node node);

        void down(Node node);

        /** Messages from this node's address may have been lost, although a subscriber there is still connected. */
        void suspect(Node node, String why);
    }

    final Address address;
    final boolean inCluster;

    /** Completes when the first attempt to connect has ended, well or badly. */
    final CompletableFuture<Void> attempted = new CompletableFuture<>();

    private final Loop loop;
    private final RedisURI uri;
    private final long timeoutNanos;
    private final Router router;
    private final Deque<Call<?>> waiting = new ArrayDeque<>();
    private final List<Link> links = new ArrayList<>(); // the one in use, and those being greeted or retired
    private @Nullable Link link;
    private @Nullable String problem;
    private Time.@Nullable Timer patience;
    private int failures;
    private boolean wasReplica;
    private boolean flushDue;
    private boolean retired;

    Node(Loop loop, Address address, Deployment deployment, long timeoutNanos, Router router) {
        this.loop = loop;
        this.address = address;
        this.timeoutNanos = timeoutNanos;
        this.router = router;
        uri = address.like(deployment.first());
        inCluster = deployment.isCluster();
    }

    boolean isUp() {
        return link != null;
    }

    boolean isDown() {
        return problem != null;
    }

    /** Connects, and has calls wait for the outcome. */
    void open() {
        patience = loop.schedule(timeoutNanos, () -> refuseCalls("connecting takes longer than the command timeout"));
        connect();
    }

    private void connect() {
        if (!retired) {
            loop.connect(
                    uri,
                    opened -> greet(new Link(loop, address, opened, Nanos.of(loop.handshakeTimeout()), this)),
                    this::goDown);
        }
    }

    /** Makes sure of the server's role, and reads its clock: twice, as the first reply on a connection is often slow. */
    private void greet(Link fresh) {
        links.add(fresh);
        Consumer<Failure> abandon = failure -> {
            fresh.retire();
            goDown(failure.summary());
        };
        Runnable accept = () -> fresh.readClock(() -> fresh.readClock(() -> adopt(fresh), abandon), abandon);
        if (inCluster) { // there a replica redirects by itself
            accept.run();
            return;
        }
        fresh.ask(
                CommandType.EVAL,
                Request.arguments().add(Script.BEAT.source).add(0).add(""),
                reply -> accept.run(),
                failure -> {
                    if (failure.is("NOREPLICAS") || failure.is("MISCONF")) { // a primary, which still serves reads
                        accept.run();
                    } else if (failure.is("ERR")) {
                        abandon.accept(Failure.unanswered(
                                failure.summary() + " (CoCache needs Redis 7.0 or later, with scripts enabled)"));
                    } else {
                        wasReplica |= failure.is("READONLY");
                        abandon.accept(failure);
                    }
                });
    }

    /** Keeps the clock fresh, and finds out if an idle link has died. */
    void readClock() {
        if (link != null) {
            link.readClock(() -> {}, failure -> {});
        }
    }

    private void adopt(Link fresh) {
        if (retired) {
            fresh.retire();
            return;
        }
        if (failures > 0) {
            log.info("Redis at {} can be used again", address);
        }
        stopWaiting();
        fresh.setTimeout(timeoutNanos);
        link = fresh;
        problem = null;
        failures = 0;
        flushSoon();
        attempted.complete(null);
        if (wasReplica) { // the data is now another primary's, whose changes came without their messages
            wasReplica = false;
            router.suspect(this, "its server has been a replica");
        }
        router.connected(this);
    }

    private void goDown(String why) {
        if (retired) {
            return;
        }
        if (failures == 0) {
            log.warn("Redis at {} cannot be used: {}. Calls to it fail until it is back.", address, why);
        }
        link = null;
        refuseCalls(why);
        loop.backOff(failures++, this::connect);
        attempted.complete(null);
        router.down(this);
    }

    private void refuseCalls(String why) {
        stopWaiting();
        problem = why;
        for (Call<?> call = waiting.poll(); call != null; call = waiting.poll()) {
            enqueue(call);
        }
    }

    private void stopWaiting() {
        if (patience != null) {
            patience.cancel();
            patience = null;
        }
    }

    @Override
    public void lost(Link gone, String why, boolean silent) {
        links.remove(gone);
        if (gone.equals(link)) {
            link = null;
            if (silent) {
                goDown(why);
                router.suspect(this, "its server stopped answering");
            } else {
                open();
            }
        }
    }

    void failed(Link on, List<Call<?>> calls, Failure failure) {
        if (failure.is("READONLY") && !inCluster && on.equals(link)) {
            wasReplica = true;
            goDown("it has become a replica");
            on.retire(); // its reads may be stale, and the address may lead to the new primary by now
        }
        router.failed(this, calls, failure);
    }

    void enqueue(Call<?> call) {
        if (problem != null) {
            call.fail(PortException.notApplied("Redis at " + address + " cannot be used: " + problem, null));
            return;
        }
        if (call.key.length == 0 || call.wasSent()) {
            waiting.addFirst(call); // a heartbeat, or a call whose time is running
        } else {
            waiting.addLast(call);
        }
        flushSoon();
    }

    @Override
    public void drained() {
        flushSoon();
    }

    /** Whatever else the loop has to do comes first, so that calls from many threads share one write to the socket. */
    private void flushSoon() {
        if (!flushDue && !waiting.isEmpty()) {
            flushDue = loop.execute(this::flush);
        }
    }

    private void flush() {
        flushDue = false;
        Link current = link;
        if (current == null) {
            return;
        }
        long now = loop.nanos();
        while (!waiting.isEmpty() && current.hasRoom()) {
            sendNext(current, now);
        }
        current.flush();
    }

    private void sendNext(Link on, long now) {
        Call<?> first = waiting.remove();
        if (first.deadlineNanos <= now) {
            first.fail(
                    PortException.notApplied("No server of Redis took the request within the command timeout", null));
            return;
        }
        boolean merges = !inCluster && !first.wasSent(); // one request reaches one slot, and has one deadline
        first.deadlineNanos = Math.min(first.deadlineNanos, now + timeoutNanos);
        List<Call<?>> calls = new ArrayList<>(1);
        calls.add(first);
        long weight = first.weight;
        while (merges && calls.size() < MAX_MERGED_CALLS && weight < MAX_MERGED_BYTES) {
            Call<?> next = waiting.peek();
            if (next == null || next.wasSent() || !first.mergesWith(next)) {
                break;
            }
            next.deadlineNanos = first.deadlineNanos;
            weight += next.weight;
            calls.add(waiting.remove());
        }
        try {
            first.send(new Exchange(this, on, calls, now, weight));
        } catch (RuntimeException | OutOfMemoryError e) {
            calls.forEach(call -> call.fail(PortException.notApplied("The request to Redis could not be built", e)));
        }
    }

    /** Stops using the server, and hands the waiting calls back. Those in flight run their course. */
    void retire() {
        retired = true;
        stopWaiting();
        attempted.complete(null);
        link = null;
        List.copyOf(links).forEach(Link::retire);
        for (Call<?> call = waiting.poll(); call != null; call = waiting.poll()) {
            router.route(call);
        }
    }

    boolean isIdle() {
        return links.isEmpty();
    }

    void close() {
        retire();
        List.copyOf(links).forEach(open -> open.lose("the backend was closed", false));
    }
}
