package io.cocache.spec;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value its own lifetime in Redis. It is not asked about negative entries or tombstones, and configuration
 * does not change its answer. It must be thread-safe.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
@FunctionalInterface
public interface TtlFunction<K, V> {
    /**
     * Returns the exact lifetime, to which no jitter is added, or {@code null} for the policy's {@code ttl}. Given zero
     * or less, a write is refused and a loaded value goes to its caller uncached.
     */
    @Nullable
    Duration ttlOf(K key, V value);
}
