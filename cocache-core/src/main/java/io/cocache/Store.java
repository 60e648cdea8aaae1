package io.cocache;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The only copy of its values: sessions, revocation lists, one-time codes. It has no source, so it
 * never guesses: a read that Redis does not answer throws, unless {@code unknownRead} says otherwise,
 * and content that cannot be read is reported and left as it is.
 *
 * <p>Writes block until Redis has answered. Each takes effect at most once, and never later than
 * {@code command-timeout} after it was sent. A failed write throws {@link CacheWriteException},
 * which says whether it may have landed, and is never retried. However a write ends, this instance's
 * next read of the key asks Redis.
 *
 * <p>The conditional operations bypass the local copy. On content that is not a store's value they
 * throw, with a {@link ForeignFormatException} as the cause, and change nothing.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface Store<K, V> extends ReadableCache<K, V> {
    /**
     * Replaces the value, for the lifetime that {@code ttlOf} or the policy gives (by default for
     * ever). The last writer wins, also over a concurrent {@link #update}.
     */
    void put(K key, V value);

    /** Replaces the value for exactly {@code ttl}, without jitter. */
    void put(K key, V value, Duration ttl);

    /** Puts every entry. The batch is not atomic: if it lands in part, its outcome is unknown. */
    void putAll(Map<? extends K, ? extends V> entries);

    /** As {@link #putAll(Map)}, for exactly {@code ttl}. */
    void putAll(Map<? extends K, ? extends V> entries, Duration ttl);

    /** Deletes the key before returning, or throws. */
    void delete(K key);

    /** Deletes each of {@code keys}. The batch is not atomic. */
    void deleteAll(Collection<? extends K> keys);

    /**
     * Asks Redis whether the value still has the digest {@code known}, and transfers it only if not.
     *
     * @param known the digest of the value that the caller holds, or {@code null} to read in any case
     * @throws CacheReadException if Redis fails, whatever {@code unknownRead} says
     */
    ConditionalGet<V> getIfChanged(K key, @Nullable Digest known);

    /**
     * Atomically puts the value if the one in Redis has the digest {@code expected}. A conflict changes
     * nothing. After an unknown outcome, {@link #getIfChanged} tells whether the write landed.
     *
     * @param expected the digest last read, or {@code null} to write only if there is no value
     */
    ConditionalPut putIfMatch(K key, @Nullable Digest expected, V value);

    /** As {@link #putIfMatch(Object, Digest, Object)}, for exactly {@code ttl}. */
    ConditionalPut putIfMatch(K key, @Nullable Digest expected, V value, Duration ttl);

    /** Atomically deletes the value if it has the digest {@code expected}. */
    ConditionalDelete deleteIfMatch(K key, Digest expected);

    /**
     * Reads the value from Redis, applies {@code change} and writes the result if nobody wrote in
     * between. It repeats after a conflict, never after a failure. Changing a value does not move
     * its expiry, unless {@code ttlOf} gives it a new lifetime.
     *
     * @param change gets {@code null} for an absent key and returns {@code null} to delete; it runs on
     *     the calling thread, possibly several times
     * @return the new value
     * @throws CacheWriteException if the write fails, or with a known outcome after 10 seconds of
     *     conflicts
     */
    @Nullable
    V update(K key, UnaryOperator<@Nullable V> change);

    /** As {@link #update(Object, UnaryOperator)}; the new value lives for exactly {@code ttl}. */
    @Nullable
    V update(K key, UnaryOperator<@Nullable V> change, Duration ttl);

    /**
     * Deletes the value and returns it, or returns {@code null} if there is none. Of concurrent
     * callers in the whole fleet at most one gets it. A value that cannot be decoded is not deleted.
     */
    @Nullable
    V take(K key);

    @Override
    AsyncStore<K, V> async();
}
