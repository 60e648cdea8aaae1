package io.cocache.kotlin

import io.cocache.AsyncCache
import io.cocache.Cache
import java.time.Duration
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.future.await

/** Returns the suspending view of the same cache, local copies included. */
public fun <K : Any, V : Any> Cache<K, V>.suspending(): SuspendingCache<K, V> = SuspendingCache(async())

/** The suspending view of a [Cache]. [SuspendingReadableCache] states how it behaves. */
public class SuspendingCache<K : Any, V : Any> internal constructor(private val async: AsyncCache<K, V>) :
    SuspendingReadableCache<K, V>(async) {
    /**
     * Reads with [loader] as the source. It runs as a [suspendingLoader] does, in the caller's context but not as its
     * child, since other callers may share the load.
     */
    public suspend fun get(key: K, loader: suspend (key: K) -> V?): V? =
        async.get(key, suspendingLoader(currentCoroutineContext(), load = loader)).await()

    /** See [Cache.put]. */
    public suspend fun put(key: K, value: V) {
        async.put(key, value).await()
    }

    /** As [put], for exactly [ttl]. */
    public suspend fun put(key: K, value: V, ttl: Duration) {
        async.put(key, value, ttl).await()
    }

    /** See [Cache.putAll]. */
    public suspend fun putAll(entries: Map<out K, V>) {
        async.putAll(entries).await()
    }

    /** As [putAll], for exactly [ttl]. */
    public suspend fun putAll(entries: Map<out K, V>, ttl: Duration) {
        async.putAll(entries, ttl).await()
    }

    /** See [Cache.invalidate]. */
    public suspend fun invalidate(key: K) {
        async.invalidate(key).await()
    }

    /** Invalidates each of [keys]. */
    public suspend fun invalidateAll(keys: Collection<K>) {
        async.invalidateAll(keys).await()
    }

    /** Invalidates the whole cache, everywhere; see [Cache.invalidateAll]. */
    public suspend fun invalidateAll() {
        async.invalidateAll().await()
    }
}
