package io.cocache.internal.local;

import org.jspecify.annotations.Nullable;

/**
 * What Redis or the source said about a key, apart from how long that holds.
 *
 * @param value null if the key is absent
 * @param weight the size of the encoded value
 */
public record Fact<V>(@Nullable V value, boolean versioned, long version, int weight) {
    public static <V> Fact<V> absent() {
        return new Fact<>(null, false, 0, 0);
    }
}
