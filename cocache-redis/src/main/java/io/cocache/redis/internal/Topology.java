package io.cocache.redis.internal;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Knows which servers are the primaries, and tells {@link Servers#primariesChanged} when that changes. */
interface Topology {

    static Topology of(Deployment deployment, Loop loop, long timeoutNanos, Servers servers) {
        if (deployment.isCluster()) {
            return new ClusterTopology(deployment, loop, timeoutNanos, servers);
        }
        return deployment.first().getSentinels().isEmpty()
                ? new Standalone(Address.of(deployment.first()), servers)
                : new SentinelTopology(deployment.first(), loop, timeoutNanos, servers);
    }

    /** Completes when the first attempt to find the primaries has ended, well or badly. */
    CompletableFuture<Void> start();

    /** Empty while they are unknown. */
    List<Address> primaries();

    /** Null while it is unknown. Outside Cluster the slot makes no difference. */
    @Nullable
    Address primaryOf(int slot);

    /** Why a primary is unknown. */
    String problem();

    /** Something suggests that the primaries have changed. */
    default void doubt() {}

    /** A node has said who owns a slot. */
    default void moved(int slot, Address owner) {}

    /** One server, which is the primary or of no use. */
    record Standalone(Address address, Servers servers) implements Topology {
        @Override
        public CompletableFuture<Void> start() {
            servers.primariesChanged();
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public List<Address> primaries() {
            return List.of(address);
        }

        @Override
        public Address primaryOf(int slot) {
            return address;
        }

        @Override
        public String problem() {
            return "Redis at " + address + " cannot be used";
        }
    }
}
