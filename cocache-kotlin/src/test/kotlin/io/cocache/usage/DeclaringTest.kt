package io.cocache.usage

import io.cocache.*
import io.cocache.codec.*
import io.cocache.internal.policy.Configuration
import io.cocache.internal.policy.Layers
import io.cocache.kotlin.*
import io.cocache.runtime.*
import io.cocache.spec.*
import java.time.Duration
import java.time.Instant
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import tools.jackson.databind.ObjectMapper
import tools.jackson.databind.json.JsonMapper

data class Product(val id: String, val name: String)

data class User(val name: String)

data class Session(val expiresAt: Instant)

data class PolicySnapshot(val rules: List<String>)

data class TenantKey(val tenantId: String, val id: String)

data class Money(val cents: Long) {
    override fun toString() = "${cents}c"

    companion object {
        fun parse(text: String) = Money(text.removeSuffix("c").toLong())
    }
}

class ProductRepository {
    fun findById(id: String): Product? = Product(id, "tea").takeIf { id == "1" }
}

interface UserCache : Cache<String, User> {
    fun nameOf(id: String): String? = get(id)?.name
}

interface RevokedTokens : Store<String, Instant>

interface Counters : Store<Long, Int> {
    override fun get(key: Long): Int?

    override fun put(key: Long, value: Int)

    fun increment(key: Long, by: Int = 1): Int? = update(key) { (it ?: 0) + by }
}

/** Declarations as an application writes them, with every package imported whole. */
class DeclaringTest {
    @AutoClose private val instances = Instances()
    private val runtime = instances.a
    private val mapper = JsonMapper()

    fun productSpec(mapper: ObjectMapper, repo: ProductRepository): CacheSpec<String, Product> =
        cacheSpec("product") {
            codec = jacksonCodec<Product>(mapper)
            loader = CacheLoader { id -> repo.findById(id) }
            policy {
                ttl = Duration.ofMinutes(10)
                local = LocalPolicy(maximumSize = 100_000)
            }
        }

    fun snapshotSpec(mapper: ObjectMapper): StoreSpec<String, PolicySnapshot> =
        storeSpec("policy-snapshot") { codec = jacksonCodec<PolicySnapshot>(mapper) }

    fun revokedTokens(factory: CoCacheFactory, mapper: ObjectMapper): RevokedTokens =
        factory.create(
            RevokedTokens::class.java,
            storeSpec<String, Instant>("revoked-tokens") { codec = jacksonCodec<Instant>(mapper) },
        )

    fun moneyCodec(): Codec<Money> =
        object : Codec<Money> {
            override fun encode(value: Money) = value.toString().toByteArray()

            override fun decode(bytes: ByteArray) = Money.parse(String(bytes))
        }

    fun userCacheCustomizer(): CacheSpecCustomizer =
        object : CacheSpecCustomizer {
            override fun supports(cacheName: String) = cacheName == "UserCache"

            override fun customize(spec: CacheSpec.Builder<*, *>) {
                spec.policy {
                    absentTtl = Duration.ofSeconds(30)
                    lease = LeasePolicy(ttl = Duration.ofSeconds(30))
                }
            }

            override fun customize(spec: StoreSpec.Builder<*, *>) {
                spec.unknownRead = UnknownReadMode.ABSENT
            }
        }

    @Test
    fun `only the assigned fields count as declared`() {
        val products = runtime.create(productSpec(mapper, ProductRepository()))

        assertThat(products["1"]).isEqualTo(Product("1", "tea"))
        assertThat(products["2"]).isNull()
        assertThat(fields("product", PolicySource.DECLARATION))
            .isEqualTo(mapOf("ttl" to "10m", "local-maximum-size" to "100000"))
    }

    @Test
    fun `a spec of unknown type creates its own type`() {
        val spec: Spec<*, *> = snapshotSpec(mapper)

        assertThat(runtime.create(spec)).isInstanceOf(Store::class.java)
    }

    @Test
    fun `keys are encoded and filtered as declared`() {
        val bloom = setOf("cocache:TenantUserCache:acme:1")
        val users =
            runtime.create(
                cacheSpec<TenantKey, User>("TenantUserCache") {
                    keyEncoder = KeyEncoder { "${it.tenantId}:${it.id}" }
                    keyFilter = KeyFilter { storageKey -> !bloom.contains(storageKey) }
                    codec = jacksonCodec(mapper)
                    loader = CacheLoader { User("Ada") }
                }
            )

        assertThat(users[TenantKey("acme", "1")]).isEqualTo(User("Ada"))
        assertThat(users[TenantKey("acme", "2")]).isNull()
    }

    @Test
    fun `a value can decide its own lifetime`() {
        val end = Instant.now().plusSeconds(100)
        val sessions = mapOf("s" to Session(end))
        val spec =
            cacheSpec<String, Session>("SessionCache") {
                codec = jacksonCodec<Session>(mapper)
                loader = CacheLoader { id -> sessions[id] }
                ttlOf = TtlFunction { _, session -> Duration.between(Instant.now(), session.expiresAt) }
            }

        val found = runtime.create(spec).lookup("s") as Lookup.Present

        // The policy alone would keep the copy for 300 seconds.
        assertThat(found.expiresAt).isBefore(end.plusSeconds(100))
    }

    @Test
    fun `a codec is two functions`() {
        val prices = runtime.create(storeSpec<String, Money>("prices") { codec = moneyCodec() })

        prices.put("tea", Money(150))

        assertThat(prices.getIfChanged("tea", null))
            .isEqualTo(ConditionalGet.Present(Money(150), Digest.of("150c".toByteArray())))
    }

    @Test
    fun `interfaces keep their own methods`() {
        val factory = CoCacheFactory(runtime)
        val users = factory.create(UserCache::class.java, userSpec())
        val counters =
            factory.create(Counters::class.java, storeSpec<Long, Int>("counters") { codec = jacksonCodec(mapper) })
        val tokens = revokedTokens(factory, mapper)

        counters.put(1, 40)
        counters.increment(1)
        (counters as Store<Long, Int>).put(2, 7)
        tokens.put("t", Instant.EPOCH)

        assertThat(users.nameOf("Ada")).isEqualTo("Ada")
        assertThat(listOf(counters[1], counters[2], counters[3])).containsExactly(41, 7, null)
        assertThat(tokens["t"]).isEqualTo(Instant.EPOCH)
    }

    @Test
    fun `a library locks what it depends on`() {
        val factory = layered(runtime)
        val spec = snapshotSpec(mapper)

        val snapshots =
            factory.create(spec) {
                lock(PolicyField.READ_TIMEOUT)
                lockLayout(LayoutField.KEY_PREFIX)
            }

        assertThat(snapshots.take("none")).isNull()
        assertThat(fields("policy-snapshot", PolicySource.LOCKED)).containsOnlyKeys("read-timeout")
        assertThat(runtime.admin("policy-snapshot").get().report().keyPrefix.source).isEqualTo(PolicySource.LOCKED)
        assertThrows<IllegalArgumentException> {
            factory.create(UserCache::class.java, userSpec()) { lock(PolicyField.LEASE_TTL) }
        }
    }

    @Test
    fun `a customizer is written as a declaration is`() {
        layered(runtime).create(userSpec())
        layered(instances.b).create(storeSpec<String, String>("UserCache") { codec = StringCodec })

        assertThat(fields("UserCache", PolicySource.CUSTOMIZER))
            .isEqualTo(mapOf("absent-ttl" to "30s", "lease-ttl" to "30s"))
        assertThat(fields("UserCache", PolicySource.CUSTOMIZER, instances.b))
            .isEqualTo(mapOf("unknown-read" to "absent"))
    }

    private fun userSpec() =
        cacheSpec<String, User>("UserCache") {
            codec = JacksonCodec.of(tools.jackson.module.kotlin.jacksonObjectMapper(), User::class.java)
            loader = CacheLoader { User(it) }
        }

    private fun layered(runtime: CacheRuntime) =
        CoCacheFactory(runtime, Layers(Configuration.NONE) { listOf(userCacheCustomizer()) })

    private fun fields(name: String, source: PolicySource, on: CacheRuntime = runtime): Map<String, String> =
        on.admin(name)
            .get()
            .report()
            .fields
            .filterValues { it.source == source }
            .entries
            .associate { it.key.key() to it.value.value }
}
