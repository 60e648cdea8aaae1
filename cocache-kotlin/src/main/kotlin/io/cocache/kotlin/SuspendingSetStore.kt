package io.cocache.kotlin

import io.cocache.AsyncSetStore
import io.cocache.SetStore
import kotlinx.coroutines.future.await

/** Returns the suspending view of the same cache, local copies included. */
public fun <K : Any, E : Any> SetStore<K, E>.suspending(): SuspendingSetStore<K, E> = SuspendingSetStore(async())

/** The suspending view of a [SetStore]. [SuspendingReadableCache] states how it behaves. */
public class SuspendingSetStore<K : Any, E : Any> internal constructor(private val async: AsyncSetStore<K, E>) :
    SuspendingReadableCache<K, Set<E>>(async) {
    /** Returns the whole set; empty if the key is absent. */
    override suspend fun get(key: K): Set<E> = async.get(key).await()

    /** See [SetStore.contains]. */
    public suspend fun contains(key: K, element: E): Boolean = async.contains(key, element).await()

    /** See [SetStore.size]. */
    public suspend fun size(key: K): Long = async.size(key).await()

    /** See [SetStore.add]. */
    public suspend fun add(key: K, elements: Collection<E>) {
        async.add(key, elements).await()
    }

    /** See [SetStore.remove]. */
    public suspend fun remove(key: K, elements: Collection<E>) {
        async.remove(key, elements).await()
    }

    /** See [SetStore.put]. */
    public suspend fun put(key: K, elements: Set<E>) {
        async.put(key, elements).await()
    }

    /** See [SetStore.putAll]. */
    public suspend fun putAll(sets: Map<out K, Set<E>>) {
        async.putAll(sets).await()
    }

    /** See [SetStore.clear]. */
    public suspend fun clear(key: K) {
        async.clear(key).await()
    }
}
