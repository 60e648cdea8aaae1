package io.cocache;

import org.jspecify.annotations.Nullable;

/**
 * A value with its version.
 *
 * @param value the value; a versioned loader gives {@code null} to say "deleted at this version"
 * @param version any signed 64-bit number; greater is newer
 * @param <V> the value type
 */
public record Versioned<V>(@Nullable V value, long version) {}
