package io.cocache.kotlin

import io.cocache.AsyncCacheLoader
import io.cocache.SourceLoadException
import java.util.concurrent.CompletionStage
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.EmptyCoroutineContext
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.future.future

/**
 * Makes a suspending function a source. Each load is a coroutine of its own, bounded by `load-timeout`. Callers share
 * it, so it is no child of theirs: cancelling one leaves the load running for the others.
 *
 * A [CancellationException] that the function throws, as `withTimeout` does, reaches the callers inside a
 * [SourceLoadException]. Bare, it would end their coroutines without a trace.
 *
 * @param context where loads run; by default on `Dispatchers.Default`. A [Job] in it is not used.
 * @param loadAll returns the values of the keys that have one. By default a batch runs [load] for all its keys at once.
 * @param load returns the value, or `null` if there is none
 */
public fun <K : Any, V : Any> suspendingLoader(
    context: CoroutineContext = EmptyCoroutineContext,
    loadAll: (suspend (keys: Collection<K>) -> Map<K, V>)? = null,
    load: suspend (key: K) -> V?,
): AsyncCacheLoader<K, V> = SuspendingLoader(CoroutineScope(context + SupervisorJob()), loadAll, load)

private class SuspendingLoader<K : Any, V : Any>(
    private val scope: CoroutineScope,
    private val loadAll: (suspend (Collection<K>) -> Map<K, V>)?,
    private val load: suspend (K) -> V?,
) : AsyncCacheLoader<K, V> {
    override fun loadAsync(key: K): CompletionStage<V?> = start { load(key) }

    override fun loadAllAsync(keys: Collection<K>): CompletionStage<Map<K, V>> =
        if (loadAll == null) super.loadAllAsync(keys) else start { loadAll.invoke(keys) }

    private fun <T> start(work: suspend () -> T): CompletionStage<T> = scope.future {
        try {
            work()
        } catch (e: CancellationException) {
            ensureActive()
            throw SourceLoadException("The suspending loader was cancelled from within, or timed out.", e)
        }
    }
}
