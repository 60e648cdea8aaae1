package io.cocache;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The non-blocking view of a {@link VersionedCache}. {@link AsyncReadableCache} states how its
 * futures behave.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface AsyncVersionedCache<K, V> extends AsyncReadableCache<K, V> {
    /** See {@link VersionedCache#getVersioned}. */
    CompletableFuture<@Nullable Versioned<V>> getVersioned(K key);

    /** See {@link VersionedCache#putIfNewer(Object, Object, long)}. */
    CompletableFuture<VersionedPut> putIfNewer(K key, V value, long version);

    /** See {@link VersionedCache#putIfNewer(Object, Object, long, Duration)}. */
    CompletableFuture<VersionedPut> putIfNewer(K key, V value, long version, Duration ttl);

    /** See {@link VersionedCache#invalidateIfNewer(Object, long)}. */
    CompletableFuture<VersionedPut> invalidateIfNewer(K key, long version);

    /** See {@link VersionedCache#invalidateIfNewer(Object, long, Duration)}. */
    CompletableFuture<VersionedPut> invalidateIfNewer(K key, long version, Duration ttl);

    /** See {@link VersionedCache#evict}. */
    CompletableFuture<Void> evict(K key);

    /** See {@link VersionedCache#purge}. */
    CompletableFuture<Void> purge(K key);
}
