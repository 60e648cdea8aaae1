package io.cocache;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The non-blocking view of a {@link SetStore}. {@link AsyncReadableCache} states how its futures
 * behave.
 *
 * @param <K> the key type
 * @param <E> the element type
 */
public interface AsyncSetStore<K, E> extends AsyncReadableCache<K, Set<E>> {
    /** Completes with the whole set, unmodifiable; empty, never {@code null}, if the key is absent. */
    @Override
    @SuppressWarnings("NullAway") // narrows the result to non-null, which invariant generics cannot say
    CompletableFuture<Set<E>> get(K key);

    /** See {@link SetStore#contains}. */
    CompletableFuture<Boolean> contains(K key, E element);

    /** See {@link SetStore#size}. */
    CompletableFuture<Long> size(K key);

    /** See {@link SetStore#add}. */
    CompletableFuture<Void> add(K key, Collection<? extends E> elements);

    /** See {@link SetStore#remove}. */
    CompletableFuture<Void> remove(K key, Collection<? extends E> elements);

    /** See {@link SetStore#put}. */
    CompletableFuture<Void> put(K key, Set<? extends E> elements);

    /** See {@link SetStore#putAll}. */
    CompletableFuture<Void> putAll(Map<? extends K, ? extends Set<? extends E>> sets);

    /** See {@link SetStore#clear}. */
    CompletableFuture<Void> clear(K key);
}
