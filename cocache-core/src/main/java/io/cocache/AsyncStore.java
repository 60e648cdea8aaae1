package io.cocache;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The non-blocking view of a {@link Store}. {@link AsyncReadableCache} states how its futures behave.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public interface AsyncStore<K, V> extends AsyncReadableCache<K, V> {
    /** See {@link Store#put(Object, Object)}. */
    CompletableFuture<Void> put(K key, V value);

    /** See {@link Store#put(Object, Object, Duration)}. */
    CompletableFuture<Void> put(K key, V value, Duration ttl);

    /** See {@link Store#putAll(Map)}. */
    CompletableFuture<Void> putAll(Map<? extends K, ? extends V> entries);

    /** See {@link Store#putAll(Map, Duration)}. */
    CompletableFuture<Void> putAll(Map<? extends K, ? extends V> entries, Duration ttl);

    /** See {@link Store#delete}. */
    CompletableFuture<Void> delete(K key);

    /** See {@link Store#deleteAll}. */
    CompletableFuture<Void> deleteAll(Collection<? extends K> keys);

    /** See {@link Store#getIfChanged}. */
    CompletableFuture<ConditionalGet<V>> getIfChanged(K key, @Nullable Digest known);

    /** See {@link Store#putIfMatch(Object, Digest, Object)}. */
    CompletableFuture<ConditionalPut> putIfMatch(K key, @Nullable Digest expected, V value);

    /** See {@link Store#putIfMatch(Object, Digest, Object, Duration)}. */
    CompletableFuture<ConditionalPut> putIfMatch(K key, @Nullable Digest expected, V value, Duration ttl);

    /** See {@link Store#deleteIfMatch}. */
    CompletableFuture<ConditionalDelete> deleteIfMatch(K key, Digest expected);

    /** See {@link Store#update(Object, UnaryOperator)}; {@code change} runs on the executor. */
    CompletableFuture<@Nullable V> update(K key, UnaryOperator<@Nullable V> change);

    /** See {@link Store#update(Object, UnaryOperator, Duration)}. */
    CompletableFuture<@Nullable V> update(K key, UnaryOperator<@Nullable V> change, Duration ttl);

    /** See {@link Store#take}. A cancelled take may still delete the value. */
    CompletableFuture<@Nullable V> take(K key);
}
