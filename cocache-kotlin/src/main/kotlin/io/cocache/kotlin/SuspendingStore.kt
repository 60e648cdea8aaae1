package io.cocache.kotlin

import io.cocache.AsyncStore
import io.cocache.ConditionalDelete
import io.cocache.ConditionalGet
import io.cocache.ConditionalPut
import io.cocache.Digest
import io.cocache.Store
import java.time.Duration
import kotlinx.coroutines.future.await

/** Returns the suspending view of the same cache, local copies included. */
public fun <K : Any, V : Any> Store<K, V>.suspending(): SuspendingStore<K, V> = SuspendingStore(async())

/** The suspending view of a [Store]. [SuspendingReadableCache] states how it behaves. */
public class SuspendingStore<K : Any, V : Any> internal constructor(private val async: AsyncStore<K, V>) :
    SuspendingReadableCache<K, V>(async) {
    /** See [Store.put]. */
    public suspend fun put(key: K, value: V) {
        async.put(key, value).await()
    }

    /** As [put], for exactly [ttl]. */
    public suspend fun put(key: K, value: V, ttl: Duration) {
        async.put(key, value, ttl).await()
    }

    /** See [Store.putAll]. */
    public suspend fun putAll(entries: Map<out K, V>) {
        async.putAll(entries).await()
    }

    /** As [putAll], for exactly [ttl]. */
    public suspend fun putAll(entries: Map<out K, V>, ttl: Duration) {
        async.putAll(entries, ttl).await()
    }

    /** See [Store.delete]. */
    public suspend fun delete(key: K) {
        async.delete(key).await()
    }

    /** See [Store.deleteAll]. */
    public suspend fun deleteAll(keys: Collection<K>) {
        async.deleteAll(keys).await()
    }

    /** See [Store.getIfChanged]. */
    public suspend fun getIfChanged(key: K, known: Digest?): ConditionalGet<V> = async.getIfChanged(key, known).await()

    /** See [Store.putIfMatch]. */
    public suspend fun putIfMatch(key: K, expected: Digest?, value: V): ConditionalPut =
        async.putIfMatch(key, expected, value).await()

    /** As [putIfMatch], for exactly [ttl]. */
    public suspend fun putIfMatch(key: K, expected: Digest?, value: V, ttl: Duration): ConditionalPut =
        async.putIfMatch(key, expected, value, ttl).await()

    /** See [Store.deleteIfMatch]. */
    public suspend fun deleteIfMatch(key: K, expected: Digest): ConditionalDelete =
        async.deleteIfMatch(key, expected).await()

    /** See [Store.update]. [change] runs on the runtime's executor, possibly several times. */
    public suspend fun update(key: K, change: (V?) -> V?): V? = async.update(key) { change(it) }.await()

    /** As [update]; the new value lives for exactly [ttl]. */
    public suspend fun update(key: K, change: (V?) -> V?, ttl: Duration): V? =
        async.update(key, { change(it) }, ttl).await()

    /** See [Store.take]. A cancelled take may still delete the value. */
    public suspend fun take(key: K): V? = async.take(key).await()
}
