package io.cocache;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The non-blocking view of a {@link ReadableCache}, with the same promises.
 *
 * <p>No method blocks. A local hit returns a completed future; otherwise decoding, loaders and the
 * future's completion run on the runtime's executor, never on an I/O thread. A method that returns a
 * future reports every failure through it, refused arguments included. Cancelling a future never
 * affects another caller, and does not recall a write.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface AsyncReadableCache<K, V> {
    /** See {@link ReadableCache#name}. */
    String name();

    /** See {@link ReadableCache#encodeKey}. */
    String encodeKey(K key);

    /** Completes with the value, or {@code null} if absent; see {@link ReadableCache#get}. */
    CompletableFuture<@Nullable V> get(K key);

    /** Completes with the present keys, in the order asked; see {@link ReadableCache#getAll}. */
    CompletableFuture<Map<K, V>> getAll(Collection<? extends K> keys);

    /** Completes with present, absent or unknown; see {@link ReadableCache#lookup}. */
    CompletableFuture<Lookup<V>> lookup(K key);

    /** Completes with an answer for every key; see {@link ReadableCache#lookupAll}. */
    CompletableFuture<Map<K, Lookup<V>>> lookupAll(Collection<? extends K> keys);

    /** See {@link ReadableCache#onInvalidation}. */
    Registration onInvalidation(Consumer<? super Invalidation> listener);
}
