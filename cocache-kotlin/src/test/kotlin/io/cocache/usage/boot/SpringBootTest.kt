package io.cocache.usage.boot

import io.cocache.*
import io.cocache.codec.Codec
import io.cocache.harness.RedisServer
import io.cocache.kotlin.*
import io.cocache.runtime.CacheRuntime
import io.cocache.runtime.CoCacheFactory
import io.cocache.spec.*
import io.cocache.spring.*
import io.cocache.usage.Money
import io.cocache.usage.PolicySnapshot
import io.cocache.usage.Product
import io.cocache.usage.ProductRepository
import io.cocache.usage.TenantKey
import io.cocache.usage.User
import java.time.Duration
import java.time.Instant
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.springframework.beans.factory.annotation.Qualifier
import org.springframework.beans.factory.getBean
import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.boot.runApplication
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.stereotype.Service
import tools.jackson.databind.ObjectMapper

@CoCache(ttl = 600, localMaxAge = 60)
@CaffeineCache(maximumSize = 100_000)
interface UserCache : Cache<String, User> {
    fun nameOf(id: String): String? = get(id)?.name
}

@CoCache interface PolicySnapshots : Store<String, PolicySnapshot>

@EnableCoCache(caches = [UserCache::class, PolicySnapshots::class]) @SpringBootApplication class App

@CoCache(keyExpression = "#{tenantId}:#{id}") interface TenantUserCache : Cache<TenantKey, User>

@CoCache(keyPrefix = "flag:") interface FeatureFlagStore : Store<String, String>

@CoCache interface OnlineUsers : SetStore<String, String>

@CoCache(ttl = CoCache.FOREVER, unknownRead = CoCache.UnknownRead.ABSENT) interface Balances : Store<Long, Money>

/** Its elements are open, so Kotlin gives the supertype a wildcard that the loader's return type lacks. */
interface Tags : Cache<Long, List<CharSequence>>

interface RevokedTokens : Store<String, Instant>

@Service class ProductService(@Qualifier("product") val products: Cache<String, Product>)

@Configuration(proxyBeanMethods = false)
@EnableCoCache(
    caches = [TenantUserCache::class, FeatureFlagStore::class, OnlineUsers::class, Balances::class, Tags::class]
)
class Beans {
    @Bean fun repository() = ProductRepository()

    @Bean fun userLoader(): CacheLoader<String, User> = CacheLoader { id -> User("user $id") }

    @Bean fun tenantUserLoader(): AsyncCacheLoader<TenantKey, User> = suspendingLoader { key -> User(key.id) }

    @Bean fun tagLoader(): CacheLoader<Long, List<CharSequence>> = CacheLoader { id -> listOf("tag $id") }

    @Bean
    fun productSpec(mapper: ObjectMapper, repo: ProductRepository): CacheSpec<String, Product> =
        cacheSpec("product") {
            codec = jacksonCodec<Product>(mapper)
            loader = CacheLoader { id -> repo.findById(id) }
            policy {
                ttl = Duration.ofMinutes(10)
                local = LocalPolicy(maximumSize = 100_000)
            }
        }

    @Bean
    fun snapshotSpec(mapper: ObjectMapper): StoreSpec<String, PolicySnapshot> =
        storeSpec("policy-snapshot") { codec = jacksonCodec<PolicySnapshot>(mapper) }

    @Bean
    fun roomMembersSpec(): SetStoreSpec<String, String> = setStoreSpec("room-members") { elementCodec = StringCodec }

    @Bean
    fun moneyCodec(): Codec<Money> =
        object : Codec<Money> {
            override fun encode(value: Money) = value.toString().toByteArray()

            override fun decode(bytes: ByteArray) = Money.parse(String(bytes))
        }

    @Bean
    fun revokedTokens(factory: CoCacheFactory, mapper: ObjectMapper): RevokedTokens =
        factory.create(
            RevokedTokens::class.java,
            storeSpec<String, Instant>("revoked-tokens") { codec = jacksonCodec<Instant>(mapper) },
        )

    @Bean
    fun userCacheCustomizer(): CacheSpecCustomizer =
        object : CacheSpecCustomizer {
            override fun supports(cacheName: String) = cacheName == "UserCache" || cacheName == "revoked-tokens"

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
}

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpringBootTest {
    private val redis = RedisServer.start()
    private val app =
        runApplication<App>("--spring.data.redis.url=${redis.uri()}", "--cocache.redis.command-timeout=30s")

    @AfterAll
    fun stop() {
        redis.use { app.close() }
    }

    @Test
    fun `interfaces find their loaders and keep their own methods`() {
        assertThat(app.getBean<UserCache>().nameOf("1")).isEqualTo("user 1")
        assertThat(app.getBean<Tags>()[2]).containsExactly("tag 2")
        assertThat(app.getBean<TenantUserCache>()[TenantKey("acme", "3")]).isEqualTo(User("3"))
        assertThat(redis.call("EXISTS", "cocache:TenantUserCache:acme:3")).isEqualTo(1L)
    }

    @Test
    fun `interfaces find their codecs`() {
        app.getBean<PolicySnapshots>().put("p", PolicySnapshot(listOf("deny")))
        app.getBean<OnlineUsers>().add("lobby", listOf("ann"))
        app.getBean<FeatureFlagStore>().put("dark-mode", "on")
        app.getBean<Balances>().put(1, Money(250))

        assertThat(app.getBean<PolicySnapshots>()["p"]).isEqualTo(PolicySnapshot(listOf("deny")))
        assertThat(app.getBean<OnlineUsers>()["lobby"]).containsExactly("ann")
        assertThat(redis.text("GETRANGE", "flag:FeatureFlagStore:dark-mode", -4, -1)).isEqualTo("\"on\"")
        assertThat(redis.text("GETRANGE", "cocache:Balances:1", -4, -1)).isEqualTo("250c")
    }

    @Test
    fun `spec beans become caches`() {
        assertThat(app.getBean<ProductService>().products["1"]).isEqualTo(Product("1", "tea"))
        assertThat(app.getBean<Store<String, PolicySnapshot>>("snapshot").name()).isEqualTo("policy-snapshot")
        assertThat(app.getBean<SetStore<String, String>>("roomMembers")["lobby"]).isEmpty()
    }

    @Test
    fun `a customizer reaches interfaces and the factory's caches`() {
        app.getBean<RevokedTokens>().put("t", Instant.EPOCH)

        assertThat(app.getBean<RevokedTokens>()["t"]).isEqualTo(Instant.EPOCH)
        assertThat(setting("UserCache", PolicyField.LEASE_TTL)).isEqualTo("30s" to PolicySource.CUSTOMIZER)
        assertThat(setting("revoked-tokens", PolicyField.UNKNOWN_READ)).isEqualTo("absent" to PolicySource.CUSTOMIZER)
        assertThat(setting("product", PolicyField.LEASE_TTL)).isEqualTo("10s" to PolicySource.TYPE_DEFAULT)
    }

    private fun setting(cache: String, field: PolicyField) =
        app.getBean<CacheRuntime>().admin(cache).get().report().fields().getValue(field).let { it.value to it.source }
}
