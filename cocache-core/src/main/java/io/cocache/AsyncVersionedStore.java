package io.cocache;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The non-blocking view of a {@link VersionedStore}. {@link AsyncReadableCache} states how its
 * futures behave.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface AsyncVersionedStore<K, V> extends AsyncReadableCache<K, V> {
    /** See {@link VersionedStore#getVersioned}. */
    CompletableFuture<@Nullable Versioned<V>> getVersioned(K key);

    /** See {@link VersionedStore#putIfNewer(Object, Object, long)}. */
    CompletableFuture<VersionedPut> putIfNewer(K key, V value, long version);

    /** See {@link VersionedStore#putIfNewer(Object, Object, long, Duration)}. */
    CompletableFuture<VersionedPut> putIfNewer(K key, V value, long version, Duration ttl);

    /** See {@link VersionedStore#deleteIfNewer(Object, long)}. */
    CompletableFuture<VersionedPut> deleteIfNewer(K key, long version);

    /** See {@link VersionedStore#deleteIfNewer(Object, long, Duration)}. */
    CompletableFuture<VersionedPut> deleteIfNewer(K key, long version, Duration ttl);

    /** See {@link VersionedStore#purge}. */
    CompletableFuture<Void> purge(K key);
}
