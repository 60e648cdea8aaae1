package io.cocache.internal.engine;

import io.cocache.Cache;
import io.cocache.internal.operation.PlainWrites;
import io.cocache.internal.read.LateFills;
import io.cocache.internal.view.Reading;

/**
 * What Spring Cache and transactions need of a {@link Cache} beyond its interface. Operations are run through {@code
 * reading.parts().calls()}.
 *
 * @param writes fail as {@code invalidate-failure} says
 * @param retriedWrites never fail for Redis's sake
 */
public record Bridge<K, V>(
        Cache<K, V> cache,
        Reading<K, V> reading,
        LateFills<K, V> lateFills,
        PlainWrites<K, V> writes,
        PlainWrites<K, V> retriedWrites) {}
