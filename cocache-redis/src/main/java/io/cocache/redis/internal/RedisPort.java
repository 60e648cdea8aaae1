package io.cocache.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cocache.internal.call.Futures;
import io.cocache.internal.format.Content;
import io.cocache.internal.format.SetFormat;
import io.cocache.internal.format.Space;
import io.cocache.internal.port.Capability;
import io.cocache.internal.port.Claim;
import io.cocache.internal.port.Outcome;
import io.cocache.internal.port.Port;
import io.cocache.internal.port.PortException;
import io.cocache.internal.port.PortOptions;
import io.cocache.internal.port.Subscription;
import io.cocache.internal.port.Write;
import io.cocache.internal.time.Nanos;
import io.cocache.internal.time.SystemTime;
import io.cocache.internal.time.Time;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Turns the port's operations into {@link Call}s. Any thread may use it. */
public final class RedisPort implements Port {
    private static final Set<Capability> CAPABILITIES = Set.of(Capability.values());
    private static final String POLICY_FIELD = "maxmemory_policy:";

    private final SystemTime time = new SystemTime();
    private final PortOptions options;
    private final Loop loop;
    private final Servers servers;
    private final Dispatcher dispatcher;
    private final Announcer announcer;
    private final Feeds feeds;
    private final Map<Space, Gaps> gaps = new ConcurrentHashMap<>();
    private final Set<Sweep> sweeps = new HashSet<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    private RedisPort(Deployment deployment, Settings settings) {
        options = settings.options();
        long timeoutNanos = Nanos.of(options.commandTimeout());
        loop = new Loop(deployment, time);
        servers = new Servers(loop, deployment, timeoutNanos);
        dispatcher = new Dispatcher(loop, servers, deployment.isCluster(), settings.maxBacklogBytes());
        announcer = new Announcer(dispatcher, settings.sharded());
        feeds = new Feeds(new Feed.Context(
                loop, deployment, servers, announcer, Math.max(timeoutNanos, Nanos.of(options.heartbeat()))));
    }

    /** Blocks until the first attempt to connect has ended, well or badly. */
    public static RedisPort open(Settings settings) {
        RedisPort port = new RedisPort(settings.deployment(), settings);
        port.onLoop(port::start).join();
        return port;
    }

    private CompletableFuture<Void> start() {
        long heartbeatNanos = Nanos.of(options.heartbeat());
        servers.observe(feeds);
        loop.repeat(heartbeatNanos, feeds::beat);
        return servers.start(heartbeatNanos);
    }

    @Override
    public Time time() {
        return time;
    }

    @Override
    public PortOptions options() {
        return options;
    }

    @Override
    public Set<Capability> capabilities() {
        return CAPABILITIES;
    }

    @Override
    public List<CompletableFuture<Content>> read(Space space, List<String> keys) {
        Get.Batch batch = new Get.Batch(dispatcher, gaps.computeIfAbsent(space, unused -> new Gaps()), keys.size());
        return submit(keys, key -> new Get(batch, bytes(space, key)));
    }

    @Override
    public List<CompletableFuture<Content>> readSets(Space space, List<String> keys) {
        return submit(keys, key -> new GetSet(dispatcher, bytes(space, key)));
    }

    @Override
    public CompletableFuture<Content> peek(Space space, String key) {
        return dispatcher.submit(Inspection.header(bytes(space, key)));
    }

    @Override
    public CompletableFuture<Optional<Content>> readIfChanged(Space space, String key, byte[] digest) {
        return dispatcher.submit(Inspection.ifChanged(bytes(space, key), digest));
    }

    @Override
    public CompletableFuture<Count> size(Space space, String key) {
        return dispatcher.submit(Inspection.count(bytes(space, key), List.of()));
    }

    @Override
    public CompletableFuture<Count> occurrences(Space space, String key, byte[] element) {
        return dispatcher.submit(Inspection.count(bytes(space, key), List.of(SetFormat.field(element))));
    }

    @Override
    public List<CompletableFuture<Claim.Result>> claim(Space space, List<Claim> claims) {
        return submit(claims, claim -> new ClaimCall(announcer, space, claim));
    }

    @Override
    public List<CompletableFuture<Outcome>> write(Space space, List<Write> writes) {
        return submit(writes, write -> WriteCall.of(announcer, space, write));
    }

    @Override
    public CompletableFuture<Void> clear(Space space) {
        return onLoop(() -> {
            Sweep sweep = new Sweep(loop, servers.topology(), dispatcher, announcer, space);
            sweeps.add(sweep);
            sweep.start();
            return sweep.result.whenComplete((done, failure) -> sweeps.remove(sweep));
        });
    }

    @Override
    public Subscription subscribe(Space space, Subscription.Listener listener) {
        return feeds.subscribe(space, listener);
    }

    @Override
    public CompletableFuture<Map<String, String>> evictionPolicies() {
        return onLoop(() -> {
            List<Address> primaries = servers.topology().primaries();
            if (primaries.isEmpty()) {
                throw PortException.notApplied(servers.topology().problem(), null);
            }
            return Futures.all(primaries.stream().map(this::evictionPolicy).toList())
                    .thenApply(all -> all.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        });
    }

    private CompletableFuture<Map.Entry<String, String>> evictionPolicy(Address primary) {
        return dispatcher
                .admit(Query.to(primary, CommandType.INFO, arguments -> arguments.add("memory"), Reply::text))
                .thenApply(info -> ((String) info)
                        .lines()
                        .filter(line -> line.startsWith(POLICY_FIELD))
                        .map(line -> Map.entry(primary.toString(), line.substring(POLICY_FIELD.length())))
                        .findFirst()
                        .orElseThrow(() -> PortException.notApplied(
                                "Redis at " + primary + " does not show maxmemory_policy in INFO memory", null)));
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            dispatcher.close();
            loop.stop(() -> {
                feeds.close();
                servers.close();
                List.copyOf(sweeps).forEach(sweep -> sweep.fail(Servers.closedFailure()));
            });
            time.close();
        }
    }

    private <A, T> List<CompletableFuture<T>> submit(List<A> items, Function<A, Call<T>> toCall) {
        List<Call<T>> calls = new ArrayList<>(items.size());
        List<CompletableFuture<T>> results = new ArrayList<>(items.size());
        for (A item : items) {
            Call<T> call = toCall.apply(item);
            calls.add(call);
            results.add(call.result);
        }
        dispatcher.submit(calls);
        return results;
    }

    /** Starts work that needs the loop's state. */
    private <T> CompletableFuture<T> onLoop(Supplier<CompletableFuture<T>> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        CompletableFuture<Void> arrived = new CompletableFuture<>();
        arrived.thenCompose(now -> work.get()).whenComplete((value, failure) -> {
            if (failure == null) {
                result.complete(value);
            } else {
                result.completeExceptionally(PortException.from(failure));
            }
        });
        if (closed.get() || !loop.execute(() -> arrived.complete(null))) {
            result.completeExceptionally(Servers.closedFailure());
        }
        return result;
    }

    private static byte[] bytes(Space space, String key) {
        return space.storageKey(key).getBytes(UTF_8);
    }
}
