package io.cocache.kotlin

import io.cocache.AsyncVersionedStore
import io.cocache.Versioned
import io.cocache.VersionedPut
import io.cocache.VersionedStore
import java.time.Duration
import kotlinx.coroutines.future.await

/** Returns the suspending view of the same cache, local copies included. */
public fun <K : Any, V : Any> VersionedStore<K, V>.suspending(): SuspendingVersionedStore<K, V> =
    SuspendingVersionedStore(async())

/** The suspending view of a [VersionedStore]. [SuspendingReadableCache] states how it behaves. */
public class SuspendingVersionedStore<K : Any, V : Any>
internal constructor(private val async: AsyncVersionedStore<K, V>) : SuspendingReadableCache<K, V>(async) {
    /** See [VersionedStore.getVersioned]. */
    public suspend fun getVersioned(key: K): Versioned<V>? = async.getVersioned(key).await()

    /** See [VersionedStore.putIfNewer]. */
    public suspend fun putIfNewer(key: K, value: V, version: Long): VersionedPut =
        async.putIfNewer(key, value, version).await()

    /** As [putIfNewer], for exactly [ttl]. */
    public suspend fun putIfNewer(key: K, value: V, version: Long, ttl: Duration): VersionedPut =
        async.putIfNewer(key, value, version, ttl).await()

    /** See [VersionedStore.deleteIfNewer]. */
    public suspend fun deleteIfNewer(key: K, version: Long): VersionedPut = async.deleteIfNewer(key, version).await()

    /** As [deleteIfNewer], for a tombstone of exactly [ttl]. */
    public suspend fun deleteIfNewer(key: K, version: Long, ttl: Duration): VersionedPut =
        async.deleteIfNewer(key, version, ttl).await()

    /** See [VersionedStore.purge]. */
    public suspend fun purge(key: K) {
        async.purge(key).await()
    }
}
