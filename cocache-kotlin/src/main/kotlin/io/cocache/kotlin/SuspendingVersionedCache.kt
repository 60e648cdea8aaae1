package io.cocache.kotlin

import io.cocache.AsyncVersionedCache
import io.cocache.Versioned
import io.cocache.VersionedCache
import io.cocache.VersionedPut
import java.time.Duration
import kotlinx.coroutines.future.await

/** Returns the suspending view of the same cache, local copies included. */
public fun <K : Any, V : Any> VersionedCache<K, V>.suspending(): SuspendingVersionedCache<K, V> =
    SuspendingVersionedCache(async())

/** The suspending view of a [VersionedCache]. [SuspendingReadableCache] states how it behaves. */
public class SuspendingVersionedCache<K : Any, V : Any>
internal constructor(private val async: AsyncVersionedCache<K, V>) : SuspendingReadableCache<K, V>(async) {
    /** See [VersionedCache.getVersioned]. */
    public suspend fun getVersioned(key: K): Versioned<V>? = async.getVersioned(key).await()

    /** See [VersionedCache.putIfNewer]. */
    public suspend fun putIfNewer(key: K, value: V, version: Long): VersionedPut =
        async.putIfNewer(key, value, version).await()

    /** As [putIfNewer], for exactly [ttl]. */
    public suspend fun putIfNewer(key: K, value: V, version: Long, ttl: Duration): VersionedPut =
        async.putIfNewer(key, value, version, ttl).await()

    /** See [VersionedCache.invalidateIfNewer]. */
    public suspend fun invalidateIfNewer(key: K, version: Long): VersionedPut =
        async.invalidateIfNewer(key, version).await()

    /** As [invalidateIfNewer], for a tombstone of exactly [ttl]. */
    public suspend fun invalidateIfNewer(key: K, version: Long, ttl: Duration): VersionedPut =
        async.invalidateIfNewer(key, version, ttl).await()

    /** See [VersionedCache.evict]. */
    public suspend fun evict(key: K) {
        async.evict(key).await()
    }

    /** See [VersionedCache.purge]. */
    public suspend fun purge(key: K) {
        async.purge(key).await()
    }
}
