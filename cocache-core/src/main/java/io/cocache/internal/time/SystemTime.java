package io.cocache.internal.time;

import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time. One daemon thread runs the timers and the ticks until {@link #close}. */
public final class SystemTime implements Time, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(SystemTime.class);
    private static final long ORIGIN = System.nanoTime();
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Ticks ticks = new Ticks();
    private final ScheduledThreadPoolExecutor timers =
            new ScheduledThreadPoolExecutor(1, SystemTime::newThread, new ThreadPoolExecutor.DiscardPolicy());

    public SystemTime() {
        timers.setRemoveOnCancelPolicy(true);
        tick();
        timers.scheduleWithFixedDelay(this::tick, TICK_NANOS, TICK_NANOS, TimeUnit.NANOSECONDS);
    }

    private static Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "cocache-timer");
        thread.setDaemon(true);
        thread.setContextClassLoader(SystemTime.class.getClassLoader());
        return thread;
    }

    private void tick() {
        ticks.set(nanos() + 2 * TICK_NANOS); // still ahead when the next tick comes a little late
    }

    @Override
    public long nanos() {
        return System.nanoTime() - ORIGIN;
    }

    @Override
    public Instant instant() {
        return Instant.now();
    }

    @Override
    public Ticks ticks() {
        return ticks;
    }

    @Override
    public Timer schedule(long delayNanos, Runnable task) {
        Future<?> scheduled = timers.schedule(() -> runLogged(task), delayNanos, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    private static void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            log.error("A CoCache timer failed", e);
        }
    }

    /** Timers that are already set still fire, so that nobody waits for one in vain. */
    @Override
    public void close() {
        timers.execute(() -> ticks.set(Nanos.NEVER)); // a clock that has stopped must vouch for nothing
        timers.shutdown();
    }
}
