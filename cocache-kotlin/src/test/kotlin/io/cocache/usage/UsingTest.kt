package io.cocache.usage

import io.cocache.*
import io.cocache.kotlin.*
import io.cocache.spec.*
import java.time.Duration
import java.time.OffsetDateTime
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.api.fail
import org.junit.jupiter.params.ParameterizedClass
import org.junit.jupiter.params.provider.ValueSource
import tools.jackson.databind.json.JsonMapper

data class Document(val records: Set<String>)

@JvmInline value class OrderId(val value: Long)

sealed interface Payment {
    data class Card(val last4: String) : Payment

    data object Cash : Payment
}

data class Order(
    val id: OrderId,
    val payments: List<Payment>,
    val placed: OffsetDateTime,
    val isPaid: Boolean,
    val note: String? = null,
)

@ParameterizedClass(name = "on Redis: {0}")
@ValueSource(booleans = [false, true])
class UsingTest(onRedis: Boolean) {
    @AutoClose private val instances = Instances(onRedis)
    private val runtime = instances.a
    private val mapper = JsonMapper()
    private val store by lazy {
        runtime.create(storeSpec<String, Document>("documents") { codec = jacksonCodec(mapper) })
    }

    fun roomMembersSpec(): SetStoreSpec<String, String> = setStoreSpec("room-members") { elementCodec = StringCodec }

    fun update(key: String, change: (Document?) -> Document) {
        while (true) {
            val current = store.getIfChanged(key, null)
            val (document, digest) =
                when (current) {
                    is ConditionalGet.Present -> current.value to current.digest
                    else -> null to null
                }
            when (store.putIfMatch(key, digest, change(document))) {
                is ConditionalPut.Written -> return
                is ConditionalPut.Conflict -> continue
            }
        }
    }

    @Test
    fun `a store is read with brackets`() {
        val flags = runtime.create(storeSpec<String, String>("flags") { codec = StringCodec })
        assertThat(flags["dark-mode"]).isNull()

        flags.put("dark-mode", "on")
        flags.put("banner", "on", Duration.ofHours(1))
        assertThat(flags.lookup("dark-mode").valueOrThrow()).isEqualTo("on")
        flags.delete("dark-mode")

        assertThat(flags.getAll(listOf("dark-mode", "banner"))).isEqualTo(mapOf("banner" to "on"))
    }

    @Test
    fun `a loop of conditional writes loses no update`() {
        val writers =
            (1..4).map { n -> CompletableFuture.runAsync { update("d") { Document(it?.records.orEmpty() + "r$n") } } }
        writers.forEach { it.join() }

        assertThat(store["d"]).isEqualTo(Document(setOf("r1", "r2", "r3", "r4")))
    }

    @Test
    fun `a set is never null`() {
        val online = runtime.create(roomMembersSpec())
        val (roomId, userId) = "lobby" to "ada"

        online.add(roomId, listOf(userId))
        assertThat(online[roomId]).containsExactly(userId)
        online.remove(roomId, listOf(userId))
        online.put(roomId, setOf("a", "b"))
        assertThat(online[roomId]).containsExactlyInAnyOrder("a", "b")
        online.clear(roomId)
        val members: Set<String> = online[roomId]

        assertThat(members).isEmpty()
    }

    @Test
    fun `Kotlin's types come back on another instance without a load`() {
        val order =
            Order(
                OrderId(1),
                listOf(Payment.Card("4242"), Payment.Cash),
                OffsetDateTime.parse("2024-05-01T10:00+05:30"),
                true,
            )

        comesBack("data", order)
        comesBack("value", OrderId(7))
        comesBack<Payment>("sealed", Payment.Cash)
        comesBack("generic", mapOf(1L to listOf(OrderId(2))))
        comesBack("small", 1L)
    }

    @Test
    fun `suspending views read and write`(): Unit = runBlocking {
        val spec =
            cacheSpec<String, Product>("products") {
                codec = jacksonCodec(mapper)
                asyncLoader = suspendingLoader { id -> fetchProduct(id) }
            }
        val products = runtime.create(spec).suspending()

        val product: Product? = products.get("1")
        products.invalidate("1")

        assertThat(product).isEqualTo(Product("1", "tea"))
        assertThat(products.get("1") { Product(it, "coffee") }).isEqualTo(Product("1", "coffee"))
        assertThrows<IllegalArgumentException> { products.get("") }
        val members: Set<String> = runtime.create(roomMembersSpec()).suspending().get("empty")
        assertThat(members).isEmpty()
    }

    @Test
    fun `contending coroutines lose no update`(): Unit =
        runBlocking(Dispatchers.Default) {
            val counters =
                runtime.create(storeSpec<String, Int>("counters") { codec = jacksonCodec(mapper) }).suspending()

            val results = List(8) { async { counters.update("n") { (it ?: 0) + 1 } } }.awaitAll()

            assertThat(results).containsExactlyInAnyOrderElementsOf((1..8).toList())
        }

    @Test
    fun `a versioned source may suspend`(): Unit = runBlocking {
        val spec =
            versionedCacheSpec<String, String>("views") {
                codec = StringCodec
                versionedAsyncLoader = suspendingLoader { Versioned("loaded", 5) }
            }
        val views = runtime.create(spec).suspending()

        assertThat(views.getVersioned("a")).isEqualTo(Versioned("loaded", 5))
        assertThat(views.putIfNewer("a", "late", 4)).isEqualTo(VersionedPut.Stale(5))
    }

    private suspend fun fetchProduct(id: String): Product? {
        yield()
        return ProductRepository().findById(id)
    }

    private inline fun <reified V : Any> comesBack(name: String, value: V) {
        val spec =
            cacheSpec<OrderId, V>(name) {
                codec = jacksonCodec(mapper)
                loader = CacheLoader { fail("$name was loaded") }
            }

        runtime.create(spec).put(OrderId(1), value)

        assertThat(instances.b.create(spec)[OrderId(1)] as Any?).isEqualTo(value)
    }
}
