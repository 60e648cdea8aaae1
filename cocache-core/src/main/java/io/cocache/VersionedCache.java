package io.cocache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A derived copy whose writers order their changes by version, so that late, replayed or duplicated
 * writes do no harm. Versions are signed 64-bit numbers and only rise while the key lives in Redis;
 * no load lowers one.
 *
 * <p>Writes block until Redis has answered. A failed write throws {@link CacheWriteException} and is
 * not retried in the background; repeating a versioned write is safe.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface VersionedCache<K, V> extends ReadableCache<K, V> {
    /** Reads like {@link #get}, with the version; {@code null} if absent or a tombstone. */
    @Nullable
    Versioned<V> getVersioned(K key);

    /**
     * Writes the value if {@code version} is greater than the one in Redis, or there is none. An equal
     * version changes nothing but announces the key again.
     */
    VersionedPut putIfNewer(K key, V value, long version);

    /** As {@link #putIfNewer(Object, Object, long)}, for exactly {@code ttl}. */
    VersionedPut putIfNewer(K key, V value, long version, Duration ttl);

    /**
     * Writes a tombstone if {@code version} is greater than the one in Redis. Until {@code
     * tombstone-ttl} has passed, reads answer absent without loading, and only a greater version is written.
     */
    VersionedPut invalidateIfNewer(K key, long version);

    /** As {@link #invalidateIfNewer(Object, long)}, with a tombstone that lives for {@code ttl}. */
    VersionedPut invalidateIfNewer(K key, long version, Duration ttl);

    /**
     * Drops the value, so that the next read goes to the source. The version stays for {@code
     * tombstone-ttl}, and keeps late writes out.
     */
    void evict(K key);

    /** Drops the value and its version, after which any version is accepted. */
    void purge(K key);

    @Override
    AsyncVersionedCache<K, V> async();
}
