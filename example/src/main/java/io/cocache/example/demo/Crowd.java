package io.cocache.example.demo;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Clients that all start at the same moment. */
final class Crowd {
    private Crowd() {}

    /** Runs each numbered client on a thread of its own, waits for all, and fails if one did. */
    static void of(int size, IntConsumer client) {
        Phaser start = new Phaser(size);
        List<CompletableFuture<Void>> clients = IntStream.range(0, size)
                .mapToObj(number -> CompletableFuture.runAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            client.accept(number);
                        },
                        task -> new Thread(task).start()))
                .toList();
        CompletableFuture.allOf(clients.toArray(CompletableFuture<?>[]::new)).join();
    }
}
