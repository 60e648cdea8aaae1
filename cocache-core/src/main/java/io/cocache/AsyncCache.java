package io.cocache;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The non-blocking view of a {@link Cache}. {@link AsyncReadableCache} states how its futures behave.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface AsyncCache<K, V> extends AsyncReadableCache<K, V> {
    /** Reads with {@code loader} as the source; {@code load-timeout} bounds its load. */
    CompletableFuture<@Nullable V> get(K key, AsyncCacheLoader<K, V> loader);

    /** See {@link Cache#put(Object, Object)}. */
    CompletableFuture<Void> put(K key, V value);

    /** See {@link Cache#put(Object, Object, Duration)}. */
    CompletableFuture<Void> put(K key, V value, Duration ttl);

    /** See {@link Cache#putAll(Map)}. */
    CompletableFuture<Void> putAll(Map<? extends K, ? extends V> entries);

    /** See {@link Cache#putAll(Map, Duration)}. */
    CompletableFuture<Void> putAll(Map<? extends K, ? extends V> entries, Duration ttl);

    /** See {@link Cache#invalidate}. */
    CompletableFuture<Void> invalidate(K key);

    /** See {@link Cache#invalidateAll(Collection)}. */
    CompletableFuture<Void> invalidateAll(Collection<? extends K> keys);

    /** See {@link Cache#invalidateAll()}. */
    CompletableFuture<Void> invalidateAll();
}
