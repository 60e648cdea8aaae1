package io.cocache.internal.engine;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The runtime's executor: the user's, or else virtual threads where the JVM has them and a pool where not. */
final class Workers implements Executor {
    private static final int POOL_SIZE = 64;
    private static final int FIRST_JAVA_WITH_VIRTUAL_THREADS = 21;

    private final Executor executor;
    private final Runnable shutdown;

    Workers(@Nullable Executor users) {
        if (users != null) {
            executor = users;
            shutdown = () -> {};
        } else {
            ExecutorService own = Runtime.version().feature() >= FIRST_JAVA_WITH_VIRTUAL_THREADS ? virtual() : pool();
            executor = own;
            shutdown = own::shutdown;
        }
    }

    private static ExecutorService virtual() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Java 21 and later have virtual threads", e);
        }
    }

    private static ExecutorService pool() {
        AtomicInteger count = new AtomicInteger();
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(POOL_SIZE, POOL_SIZE, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(null, task, "cocache-worker-" + count.incrementAndGet(), 0, false);
                    thread.setDaemon(true);
                    thread.setContextClassLoader(application);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** A step is never dropped, since callers wait for it, and never run here, since this may be an I/O thread. */
    @Override
    public void execute(Runnable step) {
        try {
            executor.execute(step);
        } catch (RejectedExecutionException closedOrFull) {
            ForkJoinPool.commonPool().execute(step);
        }
    }

    void close() {
        shutdown.run();
    }
}
