package io.cocache.spring.internal.cache;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A method body that has its result and waits to return it. */
final class PausedBody implements Supplier<String> {
    final AtomicInteger runs = new AtomicInteger();

    private final Supplier<String> source;
    private final CompletableFuture<Void> entered = new CompletableFuture<Void>().orTimeout(60, TimeUnit.SECONDS);
    private final CompletableFuture<Void> released = new CompletableFuture<Void>().orTimeout(60, TimeUnit.SECONDS);

    PausedBody(Supplier<String> source) {
        this.source = source;
    }

    static <T> CompletableFuture<T> onAnotherThread(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, task -> new Thread(task).start())
                .orTimeout(60, TimeUnit.SECONDS);
    }

    static <T> Supplier<T> mustNotRun() {
        return () -> {
            throw new AssertionError("the method ran although its result should be cached");
        };
    }

    @Override
    public String get() {
        runs.incrementAndGet();
        String result = source.get();
        entered.complete(null);
        released.join();
        return result;
    }

    void awaitEntered() {
        entered.join();
    }

    void release() {
        released.complete(null);
    }
}
