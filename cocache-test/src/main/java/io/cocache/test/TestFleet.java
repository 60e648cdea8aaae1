package io.cocache.test;

import io.cocache.internal.memory.MemoryPort;
import io.cocache.internal.port.PortOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Several instances of an application in one JVM: the production engine on one in-memory Redis, with a clock that moves
 * only when it is told to. An invalidation has reached every instance by the time its write returns, unless a switch of
 * that {@link TestInstance} says otherwise. Thread-safe.
 */
public final class TestFleet implements AutoCloseable {
    private final List<TestInstance> instances = new CopyOnWriteArrayList<>();
    private final ManualTime time = new ManualTime(() -> instances.forEach(TestInstance::beat));
    private final MemoryPort redis = new MemoryPort(time, PortOptions.DEFAULTS);
    private final Background background = new Background();

    /** Creates a fleet with no instance and an empty Redis. */
    public TestFleet() {}

    /** Starts one more instance, with no cache yet and every switch off. */
    public TestInstance newInstance() {
        TestInstance instance = new TestInstance(new FaultyPort(redis), background);
        instances.add(instance);
        return instance;
    }

    /** Returns the fleet's time of day, in UTC, for the code under test. It starts at 2030-01-01T00:00:00Z. */
    public Clock clock() {
        return time.asClock();
    }

    /**
     * Moves the clock, for the instances and for Redis. What falls due on the way happens in order before this returns:
     * expiry, timeouts and retried invalidations.
     *
     * @throws IllegalArgumentException if the duration is negative
     */
    public void advance(Duration duration) {
        time.advance(duration);
    }

    /**
     * Waits until no asynchronous call, refresh or invalidation listener is running or queued.
     *
     * @throws IllegalStateException after 30 real seconds, as when a loader is still held at a latch, or if interrupted
     */
    public void awaitIdle() {
        background.awaitIdle();
    }

    /** Sets {@link TestInstance#setRedisDown} on every instance that exists. */
    public void setRedisDown(boolean down) {
        instances.forEach(instance -> instance.setRedisDown(down));
    }

    /** Closes every instance's runtime. */
    @Override
    public void close() {
        instances.forEach(instance -> instance.runtime().close());
        redis.close();
        background.close();
    }
}
