package io.cocache;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A derived copy of data that a source can supply again: the declared loader, or the callers of an
 * externally sourced cache. After changing the source, {@link #invalidate} the key.
 *
 * <p>If a write or invalidation overtakes a load, what was loaded is not cached. Callers that miss a
 * key together, on whichever instances, share one load; they wait for another instance's for up to
 * {@code lease-wait}. When Redis fails, reads go to the source, unless {@code read-failure} is {@code
 * throw}.
 *
 * <p>Writes block until Redis has answered, and drop this instance's local copy however they end.
 * By default a write that Redis did not confirm returns normally: an invalidation of its keys is
 * retried until it lands, and meanwhile this instance reads them from the source. With {@code
 * invalidate-failure: throw} it throws {@link CacheWriteException}.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface Cache<K, V> extends ReadableCache<K, V> {
    /**
     * Reads like {@link #get(Object)}, with {@code loader} as the source. It runs on the calling
     * thread, and not at all if the value is cached or another caller's load supplies it.
     */
    @Nullable
    V get(K key, CacheLoader<K, V> loader);

    /**
     * Replaces the value, for the lifetime that {@code ttlOf} or the policy gives. The last writer
     * wins, so after changing the source prefer {@link #invalidate}.
     */
    void put(K key, V value);

    /** Replaces the value for exactly {@code ttl}, without jitter. */
    void put(K key, V value, Duration ttl);

    /** Puts every entry. The batch is not atomic. */
    void putAll(Map<? extends K, ? extends V> entries);

    /** Puts every entry for exactly {@code ttl}. The batch is not atomic. */
    void putAll(Map<? extends K, ? extends V> entries, Duration ttl);

    /** Removes the key from Redis and every instance, and stops loads in flight from caching it. */
    void invalidate(K key);

    /** Invalidates each of {@code keys}. */
    void invalidateAll(Collection<? extends K> keys);

    /**
     * Invalidates the whole cache, everywhere. It blocks until every Redis primary has been scanned,
     * and removes nothing that is put after that. Content that a store or a newer version wrote is kept.
     */
    void invalidateAll();

    @Override
    AsyncCache<K, V> async();
}
