package io.cocache;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source that blocks. It runs under no lock: on the calling thread for a blocking read, and on the
 * runtime's executor for an asynchronous read or a refresh. It must be thread-safe. It may read other
 * keys of its cache; reading the key that it is loading fails at once.
 *
 * <p>If it throws, nothing is cached, and every caller that waited for the load gets the exception. A
 * checked one is wrapped in a {@link SourceLoadException}.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
@FunctionalInterface
public interface CacheLoader<K, V> {
    /** Returns the value, or {@code null} if there is none, which is cached for {@code absent-ttl}. */
    @Nullable
    V load(K key) throws Exception;

    /**
     * Returns the values of the keys that have one. By default it loads them one after another;
     * override it if the source can answer many keys at once.
     */
    default Map<K, V> loadAll(Collection<K> keys) throws Exception {
        Map<K, V> found = new LinkedHashMap<>();
        for (K key : keys) {
            V value = load(key);
            if (value != null) {
                found.put(key, value);
            }
        }
        return found;
    }
}
