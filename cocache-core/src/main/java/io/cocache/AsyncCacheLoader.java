package io.cocache;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A source that answers later. Its methods must be thread-safe and return without blocking; they are
 * never called on an I/O thread. {@code load-timeout} bounds each load. Failures are treated as those
 * of a {@link CacheLoader}.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
@FunctionalInterface
public interface AsyncCacheLoader<K, V> {
    /** Starts a load that completes with the value, or with {@code null} if there is none. */
    CompletionStage<@Nullable V> loadAsync(K key);

    /**
     * Starts a load of the keys that have a value. By default it starts one load for each key, all at
     * once; override it if the source can answer many keys in one request.
     */
    default CompletionStage<Map<K, V>> loadAllAsync(Collection<K> keys) {
        CompletionStage<Map<K, V>> all = CompletableFuture.completedFuture(new LinkedHashMap<>());
        for (K key : keys) {
            all = all.thenCombine(loadAsync(key), (found, value) -> {
                if (value != null) {
                    found.put(key, value);
                }
                return found;
            });
        }
        return all;
    }
}
