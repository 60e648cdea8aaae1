package io.cocache.redis.internal;

import io.cocache.internal.port.PortException;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The owner of each slot, from {@code CLUSTER SLOTS} and from redirects. It asks every few seconds, and several times a
 * second while something is amiss. Each time it asks another node, since one that is cut off knows no better.
 */
final class ClusterTopology implements Topology {
    private static final Logger log = LoggerFactory.getLogger(ClusterTopology.class);
    private static final long POLL_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long PAUSE_NANOS = Duration.ofMillis(250).toNanos();

    private final Deployment deployment;
    private final Loop loop;
    private final long timeoutNanos;
    private final Servers servers;
    private final List<Address> seeds;
    private final CompletableFuture<Void> attempted = new CompletableFuture<>();
    private @Nullable Address[] owners = new Address[SlotHash.SLOT_COUNT];
    private List<Address> primaries = List.of();
    private List<Address> members = List.of();
    private String problem = "No node of the Redis Cluster has answered yet";
    private boolean asking;
    private boolean askAgain;

    ClusterTopology(Deployment deployment, Loop loop, long timeoutNanos, Servers servers) {
        this.deployment = deployment;
        this.loop = loop;
        this.timeoutNanos = timeoutNanos;
        this.servers = servers;
        seeds = deployment.uris().stream().map(Address::of).toList();
    }

    @Override
    public CompletableFuture<Void> start() {
        loop.repeat(POLL_NANOS, this::doubt);
        doubt();
        return attempted;
    }

    @Override
    public List<Address> primaries() {
        return primaries;
    }

    @Override
    public @Nullable Address primaryOf(int slot) {
        if (owners[slot] == null) {
            doubt();
        }
        return owners[slot];
    }

    @Override
    public String problem() {
        return problem;
    }

    @Override
    public void moved(int slot, Address owner) {
        owners[slot] = owner;
        if (!primaries.contains(owner)) {
            ownersChanged();
        }
    }

    @Override
    public void doubt() {
        if (asking) {
            askAgain = true;
            return;
        }
        asking = true;
        List<Address> up = new ArrayList<>(primaries);
        up.removeIf(primary -> !servers.isUp(primary));
        Collections.shuffle(up);
        Set<Address> candidates = new LinkedHashSet<>(up);
        members.stream().filter(member -> !servers.isDown(member)).forEach(candidates::add);
        candidates.addAll(seeds);
        ask(List.copyOf(candidates), 0);
    }

    private void ask(List<Address> candidates, int index) {
        if (index == candidates.size()) {
            if (attempted.complete(null)) {
                log.warn("{}. Calls fail until a node answers.", problem);
            }
            askAgain = true;
            finish(2 * PAUSE_NANOS);
            return;
        }
        Address candidate = candidates.get(index);
        slotsFrom(candidate).thenAccept(ranges -> adopt(candidate, ranges)).whenComplete((adopted, failure) -> {
            if (failure == null) {
                attempted.complete(null);
                finish(PAUSE_NANOS);
            } else {
                problem = "The Redis Cluster's layout is unknown. "
                        + PortException.from(failure).getMessage();
                loop.schedule(0, () -> ask(candidates, index + 1));
            }
        });
    }

    private CompletableFuture<Object> slotsFrom(Address node) {
        if (servers.isUp(node)) {
            Call<Object> query = Query.to(node, CommandType.CLUSTER, arguments -> arguments.add("SLOTS"), Reply::text);
            servers.route(query);
            return query.result;
        }
        Informant informant = new Informant(loop, node.like(deployment.first()), timeoutNanos);
        return informant
                .ask(CommandType.CLUSTER, Request.arguments().add("SLOTS"))
                .whenComplete((reply, failure) -> informant.close());
    }

    private void finish(long pauseNanos) {
        loop.schedule(pauseNanos, () -> {
            asking = false;
            if (askAgain || primaries.stream().anyMatch(servers::isDown)) {
                askAgain = false;
                doubt();
            }
        });
    }

    /** Each range is its first slot, its last, its primary and its replicas; each node is a host, a port and more. */
    private void adopt(Address asked, Object ranges) {
        @Nullable Address[] told = new Address[SlotHash.SLOT_COUNT];
        Set<Address> named = new LinkedHashSet<>();
        for (Object item : Reply.list(ranges)) {
            List<Object> range = Reply.list(item);
            List<Address> nodes = range.stream()
                    .skip(2)
                    .map(node -> address(asked, Reply.list(node)))
                    .toList();
            Arrays.fill(told, ((Long) range.get(0)).intValue(), ((Long) range.get(1)).intValue() + 1, nodes.get(0));
            named.addAll(nodes);
        }
        if (named.isEmpty()) {
            throw PortException.notApplied("Redis at " + asked + " knows of no slots", null);
        }
        problem = "No node of the Redis Cluster serves the key's slot";
        members = List.copyOf(named);
        // A redirect may have taken a primary's last slot, and left it in the list.
        if (!Arrays.equals(owners, told) || !Arrays.asList(told).containsAll(primaries)) {
            owners = told;
            ownersChanged();
        }
    }

    private static Address address(Address asked, List<Object> node) {
        return asked.resolve(node.get(0) instanceof String host ? host : "", ((Long) node.get(1)).intValue());
    }

    private void ownersChanged() {
        primaries = Arrays.stream(owners).filter(Objects::nonNull).distinct().toList();
        servers.primariesChanged();
    }
}
