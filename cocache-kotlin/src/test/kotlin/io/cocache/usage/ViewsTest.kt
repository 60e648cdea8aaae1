package io.cocache.usage

import io.cocache.Cache
import io.cocache.ReadableCache
import io.cocache.SetStore
import io.cocache.Store
import io.cocache.VersionedCache
import io.cocache.VersionedStore
import java.lang.reflect.Method
import java.lang.reflect.Modifier
import java.lang.reflect.Proxy
import java.time.Duration
import java.util.concurrent.CompletableFuture
import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedClass
import org.junit.jupiter.params.provider.ValueSource

/** Keeps the blocking, asynchronous and suspending views of each type in step. */
@ParameterizedClass
@ValueSource(
    classes =
        [
            ReadableCache::class,
            Cache::class,
            VersionedCache::class,
            Store::class,
            VersionedStore::class,
            SetStore::class,
        ]
)
class ViewsTest(private val blocking: Class<*>) {
    private val async = Class.forName("io.cocache.Async${blocking.simpleName}")
    private val suspending = Class.forName("io.cocache.kotlin.Suspending${blocking.simpleName}")

    @Test
    fun `the three views have the same operations`() {
        val expected = operations(blocking).map(::shape).toSet()

        assertThat(expected).contains("get(Object)", "onInvalidation(function)")
        assertThat(operations(async).map(::shape).toSet()).isEqualTo(expected)
        assertThat(operations(suspending).map(::shape).toSet()).isEqualTo(expected)
    }

    @Test
    fun `an operation that may wait returns a future or suspends`() {
        val immediate = setOf("name", "encodeKey", "onInvalidation")

        assertThat(operations(async).filter { it.returnType != CompletableFuture::class.java }.map { it.name }.toSet())
            .isEqualTo(immediate)
        assertThat(
                operations(suspending).filter { Continuation::class.java !in it.parameterTypes }.map { it.name }.toSet()
            )
            .isEqualTo(immediate)
    }

    @Test
    fun `each suspending function calls its asynchronous twin with its arguments`() {
        val calls = mutableListOf<Pair<String, List<Any?>>>()
        val recorder =
            Proxy.newProxyInstance(async.classLoader, arrayOf(async)) { _, method, arguments ->
                calls += shape(method) to data(method, arguments.orEmpty().toList())
                CompletableFuture<Any>()
            }
        val view = suspending.getConstructor(async).newInstance(recorder)

        for (operation in operations(suspending).filter { Continuation::class.java in it.parameterTypes }) {
            val arguments = operation.parameterTypes.mapIndexed(::sample)
            calls.clear()

            operation.invoke(view, *arguments.toTypedArray())

            assertThat(calls).containsExactly(shape(operation) to data(operation, arguments))
        }
    }

    private fun operations(view: Class<*>) =
        view.methods.filter {
            it.declaringClass != Any::class.java &&
                !it.isSynthetic &&
                !Modifier.isStatic(it.modifiers) &&
                it.name != "async"
        }

    private fun shape(method: Method) =
        method.parameterTypes
            .filter { it != Continuation::class.java }
            .joinToString(", ", "${method.name}(", ")") { if (isFunction(it)) "function" else it.simpleName }

    private fun isFunction(type: Class<*>) =
        type.isAnnotationPresent(FunctionalInterface::class.java) || Function::class.java.isAssignableFrom(type)

    private fun data(method: Method, arguments: List<Any?>) = arguments.filterIndexed { i, _ ->
        method.parameterTypes[i].let { !isFunction(it) && it != Continuation::class.java }
    }

    private fun sample(position: Int, type: Class<*>): Any =
        when (type.simpleName) {
            "Object" -> "argument $position"
            "long" -> 7L
            "Duration" -> Duration.ofDays(1)
            "Digest" -> io.cocache.Digest.of(byteArrayOf())
            "Collection",
            "Set" -> setOf("a")
            "Map" -> mapOf("a" to "b")
            "Continuation" -> Continuation<Any?>(EmptyCoroutineContext) {}
            else -> Proxy.newProxyInstance(type.classLoader, arrayOf(type)) { _, _, _ -> null }
        }
}
