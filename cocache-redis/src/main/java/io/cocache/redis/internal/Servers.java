package io.cocache.redis.internal;

import io.cocache.internal.port.PortException;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The primaries and their {@link Node}s. It sends each call to the right one, and sends it again only when a server has
 * said that it did not run it and where or how it should be run.
 */
final class Servers implements Node.Router {
    private static final int PROMPT_REDIRECTS = 3;

    /** Hears of what may affect a subscription. */
    interface Observer {
        /** The primaries are others, or one of them came up. */
        void changed();

        /** A subscriber at this address may have missed messages. */
        void suspect(Address server, String why);
    }

    private final Loop loop;
    private final Deployment deployment;
    private final long timeoutNanos;
    private final Topology topology;
    private final Map<Address, Node> nodes = new HashMap<>();
    private final List<Observer> observers = new ArrayList<>();
    private final Set<Call<?>> pausing = new HashSet<>();
    private final List<Node> retiring = new ArrayList<>();
    private boolean closed;

    Servers(Loop loop, Deployment deployment, long timeoutNanos) {
        this.loop = loop;
        this.deployment = deployment;
        this.timeoutNanos = timeoutNanos;
        topology = Topology.of(deployment, loop, timeoutNanos, this);
    }

    static PortException closedFailure() {
        return PortException.notApplied("The Redis backend is closed", null);
    }

    /** Completes when the first attempts to find the primaries and to connect to them have ended. */
    CompletableFuture<Void> start(long clockPeriodNanos) {
        loop.repeat(clockPeriodNanos, () -> List.copyOf(nodes.values()).forEach(Node::readClock));
        return topology.start()
                .thenCompose(found -> CompletableFuture.allOf(
                        nodes.values().stream().map(node -> node.attempted).toArray(CompletableFuture<?>[]::new)));
    }

    Topology topology() {
        return topology;
    }

    void observe(Observer observer) {
        observers.add(observer);
    }

    boolean isUp(Address address) {
        Node node = nodes.get(address);
        return node != null && node.isUp();
    }

    boolean isDown(Address address) {
        Node node = nodes.get(address);
        return node != null && node.isDown();
    }

    /** Connects to the topology's primaries, and leaves every other server. */
    void primariesChanged() {
        if (closed) {
            return;
        }
        List<Address> primaries = topology.primaries();
        primaries.forEach(this::node);
        retiring.removeIf(Node::isIdle);
        for (Node node : List.copyOf(nodes.values())) {
            if (!primaries.contains(node.address)) {
                nodes.remove(node.address);
                retiring.add(node);
                node.retire();
            }
        }
        observers.forEach(Observer::changed);
    }

    private Node node(Address address) {
        Node node = nodes.get(address);
        if (node == null) {
            node = new Node(loop, address, deployment, timeoutNanos, this);
            nodes.put(address, node);
            node.open();
        }
        return node;
    }

    @Override
    public void route(Call<?> call) {
        call.asking = false;
        Address server = call.server;
        if (server == null) {
            sendTo(topology.primaryOf(deployment.isCluster() ? SlotHash.getSlot(call.key) : 0), call);
        } else if (closed || nodes.containsKey(server)) {
            sendTo(server, call);
        } else {
            call.fail(PortException.notApplied("Redis at " + server + " is no longer a primary", null));
        }
    }

    private void sendTo(@Nullable Address server, Call<?> call) {
        if (closed) {
            call.fail(closedFailure());
        } else if (server == null) {
            call.fail(PortException.notApplied(topology.problem(), null));
        } else {
            node(server).enqueue(call);
        }
    }

    @Override
    public void failed(Node node, List<Call<?>> calls, Failure failure) {
        if (failure.is("READONLY") || failure.is("CLUSTERDOWN") || failure.is("MOVED")) {
            topology.doubt();
        }
        for (Call<?> call : calls) {
            if (failure.is("NOSCRIPT") && !call.needsSource) {
                call.needsSource = true;
                if (node.equals(nodes.get(node.address))) {
                    node.enqueue(call);
                } else {
                    route(call);
                }
            } else if (deployment.isCluster() && (failure.is("MOVED") || failure.is("ASK") || failure.is("TRYAGAIN"))) {
                redirect(node.address, call, failure);
            } else {
                call.fail(failure.toException(node.address, call.changes()));
            }
        }
    }

    private void redirect(Address from, Call<?> call, Failure failure) {
        if (++call.redirects > PROMPT_REDIRECTS || failure.is("TRYAGAIN")) { // the nodes disagree for a moment
            call.redirects = 1;
            pausing.add(call);
            loop.backOff(0, () -> {
                pausing.remove(call);
                route(call);
            });
            return;
        }
        Address to = from.redirected(failure.text());
        call.asking = failure.is("ASK");
        if (!call.asking) {
            topology.moved(SlotHash.getSlot(call.key), to);
        }
        sendTo(to, call);
    }

    @Override
    public void connected(Node node) {
        observers.forEach(Observer::changed);
    }

    @Override
    public void down(Node node) {
        topology.doubt();
    }

    @Override
    public void suspect(Node node, String why) {
        observers.forEach(observer -> observer.suspect(node.address, why));
    }

    void close() {
        closed = true;
        retiring.addAll(nodes.values());
        nodes.clear();
        retiring.forEach(Node::close);
        List.copyOf(pausing).forEach(this::route);
    }
}
