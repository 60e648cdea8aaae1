package io.cocache.internal.engine;

import io.cocache.Cache;
import io.cocache.Registration;
import io.cocache.internal.call.Futures;
import io.cocache.internal.local.Copy;
import io.cocache.internal.operation.PlainWrites;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.port.Write;
import io.cocache.internal.read.LateFills;
import io.cocache.internal.read.ReadPath;
import io.cocache.internal.view.Reading;
import io.cocache.internal.write.WritePath;
import io.cocache.spec.InvalidateFailureMode;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What Spring Cache and transactions need of a {@link Cache} beyond its interface. */
public final class Bridge<K, V> {
    private final Cache<K, V> cache;
    private final Parts<K, V> parts;
    private final ReadPath<K, V> reads;
    private final LateFills<K, V> lateFills;
    private final PlainWrites<K, V> writes;
    private final WritePath writePath;

    /**
     * Writes that are checked and encoded, and can be sent at any time.
     *
     * @param clear whether the whole cache is invalidated first
     */
    public record Changes(boolean clear, List<Write> writes) {
        public static final Changes CLEAR = new Changes(true, List.of());

        public static Changes of(Write write) {
            return new Changes(false, List.of(write));
        }

        /** The same, with an invalidation in place of each value. */
        public Changes invalidationsOnly() {
            return new Changes(
                    clear,
                    writes.stream()
                            .<Write>map(write -> new Write.Delete(write.key()))
                            .toList());
        }
    }

    Bridge(
            Cache<K, V> cache,
            Reading<K, V> reading,
            LateFills<K, V> lateFills,
            PlainWrites<K, V> writes,
            WritePath writePath) {
        this.cache = cache;
        this.parts = reading.parts();
        this.reads = reading.path();
        this.lateFills = lateFills;
        this.writes = writes;
        this.writePath = writePath;
    }

    public Cache<K, V> cache() {
        return cache;
    }

    /** The hit path. Null means that the key must be read. */
    public @Nullable Copy<V> hit(K key) {
        return reads.hit(key);
    }

    /** Until the result is closed, local hits ask whether the caller's transaction has invalidated their key. */
    public Registration divertHits() {
        return parts.local().trust().divertHits();
    }

    /** What is cached, or null. It calls no loader and sets no fence. */
    public LateFills.@Nullable Cached<V> peek(K key) {
        return parts.calls()
                .<LateFills.@Nullable Cached<V>>awaitRead(Collections.singleton(key), on -> lateFills.peek(key, on));
    }

    public CompletableFuture<LateFills.@Nullable Cached<V>> peekAsync(K key) {
        return parts.calls().<LateFills.@Nullable Cached<V>>async(on -> lateFills.peek(key, on));
    }

    /** What is cached, or else a fence to fill. */
    public LateFills.Probe<V> probe(K key) {
        return parts.calls().awaitRead(Collections.singleton(key), on -> lateFills.probe(key, on));
    }

    public CompletableFuture<LateFills.Probe<V>> probeAsync(K key) {
        return parts.calls().async(on -> lateFills.probe(key, on));
    }

    public void fill(LateFills.Unfilled<V> unfilled, @Nullable V value) {
        parts.calls().awaitWrite(on -> unfilled.fill(value, on));
    }

    /** Encodes the value, and does not wait for Redis. */
    public void startFill(LateFills.Unfilled<V> unfilled, @Nullable V value) {
        parts.calls().checkOpen();
        unfilled.fill(value, parts.calls().executor());
    }

    public Changes invalidation(List<? extends K> keys) {
        return new Changes(
                false,
                keys.stream()
                        .<Write>map(key -> new Write.Delete(cache.encodeKey(key)))
                        .toList());
    }

    /** Caches a value, or that there is none, whatever the key holds. */
    public Changes replacement(K key, @Nullable V value) {
        return Changes.of(writes.replacement(key, value));
    }

    /** Waits for the changes. A failure is treated as {@code invalidate-failure} says. */
    public void apply(Changes changes) {
        boolean retry = parts.settings().invalidateFailure() == InvalidateFailureMode.RETRY;
        parts.calls().awaitWrite(on -> send(changes, retry, on));
    }

    /**
     * Starts the changes. Reads that begin from now on see them, whether or not anyone waits for the result. A failure
     * of Redis queues an invalidation, and does not fail the result.
     */
    public CompletableFuture<Void> start(Changes changes) {
        parts.calls().checkOpen();
        CompletableFuture<Void> end = new CompletableFuture<>();
        // Marked before the copies go: a read that finds no copy must already know to wait.
        if (changes.clear()) {
            parts.unawaited().addForEveryKey(end);
            parts.local().invalidateAll();
        }
        for (Write write : changes.writes()) {
            parts.unawaited().add(write.key(), end);
            parts.local().invalidate(write.key());
        }
        Futures.forward(Futures.detached(() -> send(changes, true, Runnable::run)), end); // no step runs user code
        return end;
    }

    private CompletableFuture<Void> send(Changes changes, boolean retry, Executor on) {
        CompletableFuture<Void> cleared = changes.clear() ? writePath.clear(retry, on) : Futures.done();
        return changes.writes().isEmpty()
                ? cleared
                : cleared.thenCompose(done -> writePath.writeAll(changes.writes(), retry, on));
    }
}
