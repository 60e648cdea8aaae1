package io.cocache.test;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** An executor that knows when it has nothing left to do. */
final class Background implements Executor {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "cocache-test");
        thread.setDaemon(true);
        return thread;
    });

    private int unfinished;

    @Override
    public synchronized void execute(Runnable task) {
        threads.execute(() -> {
            try {
                task.run();
            } finally {
                finished();
            }
        });
        unfinished++; // after a rejection has had its chance to throw, and before the task can get the monitor
    }

    private synchronized void finished() {
        unfinished--;
        notifyAll();
    }

    synchronized void awaitIdle() {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        try {
            while (unfinished > 0) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new IllegalStateException(
                            "The fleet is still busy after 30 s. Release the loaders and listeners that the test holds.");
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the fleet", e);
        }
    }

    void close() {
        threads.shutdown();
    }
}
