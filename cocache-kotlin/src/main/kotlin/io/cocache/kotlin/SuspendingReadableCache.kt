package io.cocache.kotlin

import io.cocache.AsyncReadableCache
import io.cocache.Invalidation
import io.cocache.Lookup
import io.cocache.ReadableCache
import io.cocache.Registration
import kotlinx.coroutines.future.await

/** Returns the suspending view of the same cache, local copies included. */
public fun <K : Any, V : Any> ReadableCache<K, V>.suspending(): SuspendingReadableCache<K, V> =
    SuspendingReadableCache(async())

/**
 * The suspending view of a [ReadableCache], with the same promises. No function blocks, and a local hit does not
 * suspend.
 *
 * Cancelling a coroutine ends its wait at once and never fails another caller: a load that it began goes on. It does
 * not recall a write, which may still land.
 */
public open class SuspendingReadableCache<K : Any, V : Any>
internal constructor(private val async: AsyncReadableCache<K, V>) {
    /** See [ReadableCache.name]. */
    public fun name(): String = async.name()

    /** See [ReadableCache.encodeKey]. */
    public fun encodeKey(key: K): String = async.encodeKey(key)

    /** See [ReadableCache.get]. */
    public open suspend fun get(key: K): V? = async.get(key).await()

    /** See [ReadableCache.getAll]. */
    public suspend fun getAll(keys: Collection<K>): Map<K, V> = async.getAll(keys).await()

    /** See [ReadableCache.lookup]. */
    public suspend fun lookup(key: K): Lookup<V> = async.lookup(key).await()

    /** See [ReadableCache.lookupAll]. */
    public suspend fun lookupAll(keys: Collection<K>): Map<K, Lookup<V>> = async.lookupAll(keys).await()

    /** See [ReadableCache.onInvalidation]. */
    public fun onInvalidation(listener: (Invalidation) -> Unit): Registration = async.onInvalidation { listener(it) }
}
