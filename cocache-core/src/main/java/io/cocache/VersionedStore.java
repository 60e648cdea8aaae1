package io.cocache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The only copy of values whose writers order their changes by version, so that late, replayed or
 * duplicated writes and deletes do no harm. Versions are signed 64-bit numbers and only rise while
 * the key lives in Redis.
 *
 * <p>Reads and failures are those of {@link Store}: writes block, take effect at most once, and throw
 * {@link CacheWriteException} rather than retry. Repeating a versioned write is safe.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface VersionedStore<K, V> extends ReadableCache<K, V> {
    /**
     * Reads like {@link #get}, with the version; {@code null} if absent or a tombstone.
     *
     * @throws CacheReadException if Redis fails, whatever {@code unknownRead} says
     */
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
     * Writes a tombstone if {@code version} is greater than the one in Redis. For {@code
     * tombstone-ttl} the key reads as absent and refuses this version and older ones.
     */
    VersionedPut deleteIfNewer(K key, long version);

    /** As {@link #deleteIfNewer(Object, long)}, with a tombstone that lives for {@code ttl}. */
    VersionedPut deleteIfNewer(K key, long version, Duration ttl);

    /** Deletes the value and its version, after which any version is accepted. */
    void purge(K key);

    @Override
    AsyncVersionedStore<K, V> async();
}
