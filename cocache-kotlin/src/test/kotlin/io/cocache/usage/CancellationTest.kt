package io.cocache.usage

import io.cocache.SourceLoadException
import io.cocache.SourceLoadTimeoutException
import io.cocache.kotlin.*
import io.cocache.spec.CacheSpec
import java.io.IOException
import java.time.Duration
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

class CancellationTest {
    @AutoClose private val instances = Instances()
    private val started = CompletableDeferred<Unit>()
    private val release = CompletableDeferred<Unit>()
    private val loads = AtomicInteger()

    @ParameterizedTest(name = "the loader comes with the call: {0}")
    @ValueSource(booleans = [false, true])
    fun `cancelling the caller that began a load fails no other`(perCall: Boolean): Unit = runBlocking {
        val cache = cache { if (perCall) externallySourced() else asyncLoader = suspendingLoader { slowLoad() } }
        val read = suspend { if (perCall) cache.get("a") { slowLoad() } else cache.get("a") }
        val first = async { read() }
        started.await()
        val second = async(start = UNDISPATCHED) { read() }
        val third = async(start = UNDISPATCHED) { read() }

        first.cancelAndJoin()
        second.cancelAndJoin()
        release.complete(Unit)

        assertThat(third.await()).isEqualTo("loaded")
        assertThat(read()).isEqualTo("loaded")
        assertThat(loads).hasValue(1)
    }

    @Test
    fun `a timeout inside a loader is a failure and cancels no caller`(): Unit = runBlocking {
        val cache = cache { asyncLoader = suspendingLoader { withTimeout(1) { awaitCancellation() } } }

        assertThat(assertThrows<SourceLoadException> { cache.get("a") })
            .hasRootCauseInstanceOf(TimeoutCancellationException::class.java)
    }

    @ParameterizedTest(name = "in a batch: {0}")
    @ValueSource(booleans = [false, true])
    fun `a load that outlasts its timeout is cancelled`(batch: Boolean): Unit = runBlocking {
        val ended = CompletableDeferred<Unit>()
        val stuck =
            suspendingLoader<String, String>(Dispatchers.Unconfined) {
                try {
                    awaitCancellation()
                } finally {
                    ended.complete(Unit)
                }
            }
        val cache = cache {
            asyncLoader = stuck
            policy { load = LoadPolicy(timeout = Duration.ofMillis(200)) }
        }

        assertThrows<SourceLoadTimeoutException> { if (batch) cache.getAll(listOf("a", "b")) else cache.get("a") }

        ended.await()
    }

    @Test
    fun `a failed load fails neither the next one nor the loader's context`(): Unit = runBlocking {
        val cache = cache {
            asyncLoader =
                suspendingLoader(coroutineContext) { key ->
                    if (key == "checked") throw IOException("disk")
                    check(key != "unchecked")
                    key
                }
        }

        assertThat(assertThrows<SourceLoadException> { cache.get("checked") }).hasRootCauseMessage("disk")
        assertThrows<IllegalStateException> { cache.get("unchecked") }
        assertThat(cache.get("fine")).isEqualTo("fine")
    }

    @Test
    fun `a loader that comes with the call runs in the caller's context`(): Unit =
        runBlocking(CoroutineName("request")) {
            val cache = cache { externallySourced() }

            assertThat(cache.get("a") { currentCoroutineContext()[CoroutineName]?.name }).isEqualTo("request")
        }

    @Test
    fun `a batch is one call of loadAll`(): Unit = runBlocking {
        val cache = cache {
            asyncLoader =
                suspendingLoader(loadAll = { keys -> (keys - "c").associateWith { "1 of ${keys.size}" } }) { "alone" }
        }

        assertThat(cache.getAll(listOf("a", "b", "c"))).isEqualTo(mapOf("a" to "1 of 3", "b" to "1 of 3"))
    }

    private suspend fun slowLoad(): String {
        loads.incrementAndGet()
        started.complete(Unit)
        release.await()
        return "loaded"
    }

    private fun cache(declare: CacheSpec.Builder<String, String>.() -> Unit) =
        instances.a
            .create(
                cacheSpec<String, String>("names") {
                    codec = StringCodec
                    declare()
                }
            )
            .suspending()
}
