package io.cocache.spring;

import static io.cocache.spring.Declared.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.Cache;
import io.cocache.CacheLoader;
import io.cocache.Lookup;
import io.cocache.Store;
import io.cocache.harness.Await;
import io.cocache.harness.RedisServer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Applications on a Redis that is shared, restricted or down. */
@ExtendWith(OutputCaptureExtension.class)
class ManagedRedisTest {
    /** Its copies outlast every wait here, so only an invalidation can end one. */
    @CoCache(localMaxAge = 3000)
    interface Prices extends Cache<String, String> {}

    interface Flags extends Store<String, String> {}

    static class Serializers {
        @Bean
        RedisTemplate<Object, Object> redisTemplate(RedisConnectionFactory connections) {
            RedisTemplate<Object, Object> template = new RedisTemplate<>();
            template.setConnectionFactory(connections);
            template.setDefaultSerializer(RedisSerializer.json());
            return template;
        }
    }

    private final RedisServer redis = RedisServer.start();
    private final Map<String, String> database = new ConcurrentHashMap<>(Map.of("tea", "1"));

    @AfterEach
    void stopRedis() {
        redis.close();
    }

    @Test
    @SuppressWarnings("unchecked")
    void invalidationWorksBesideTheApplicationsOwnSerializers() {
        ApplicationContextRunner application = application(Prices.class).withUserConfiguration(Serializers.class);

        application.run(a -> application.run(b -> {
            assertFollows(a.getBean(Prices.class), b.getBean(Prices.class));

            a.getBean("redisTemplate", RedisTemplate.class).opsForValue().set("own", "value");
            assertThat(redis.text("GET", "\"own\"")).isEqualTo("\"value\"");
        }));
    }

    @Test
    void aRefusedSubscriptionIsReportedAtStartUp(CapturedOutput log) {
        as("-subscribe", application(Prices.class)).run(context -> {
            assertThat(context).hasNotFailed();
            assertThat(log.getOut().lines()).anyMatch(line -> line.contains("WARN") && line.contains("NOPERM"));
        });
    }

    @Test
    void derivedCachesStartWithoutRedisAndJoinTheFleetWhenItComes() {
        redis.stop();

        application(Prices.class)
                .run(a -> application(Prices.class).run(b -> {
                    assertThat(a.getBean(Prices.class).get("tea")).isEqualTo("1");

                    redis.restart();
                    Await.untilAsserted(() -> assertThat(redis.list("PUBSUB", "NUMSUB", "cocache:inv:Prices")
                                    .get(1))
                            .isEqualTo(2L));
                    assertFollows(a.getBean(Prices.class), b.getBean(Prices.class));
                }));
    }

    @Test
    void aStoreStartsWithoutRedisOnlyOnAnAssumedPolicyWhichIsCheckedLater(CapturedOutput log) {
        try (RedisServer evicting = RedisServer.start("maxmemory-policy allkeys-lru")) {
            evicting.stop();
            ApplicationContextRunner application = Declared.caches(Contexts.onRedis(evicting), Flags.class);

            assertThat(failure(application)).contains("Cache 'Flags'", "cocache.redis.assume-maxmemory-policy");
            application
                    .withPropertyValues("cocache.redis.assume-maxmemory-policy=noeviction")
                    .run(context -> {
                        Flags flags = context.getBean(Flags.class);
                        assertThat(flags.lookup("dark")).isInstanceOf(Lookup.Unknown.class);

                        evicting.restart();
                        Await.until("the store answers", () -> flags.lookup("dark") instanceof Lookup.Absent);
                        Await.untilAsserted(() -> assertThat(log).contains("allkeys-lru"));
                    });
        }
    }

    @Test
    void anEvictionCheckThatFailsOnConnectingIsRetriedBeforeThePeriodicOne(CapturedOutput log) {
        redis.call("CONFIG", "SET", "maxmemory-policy", "allkeys-random");

        as("-info", application(Flags.class))
                .withPropertyValues("cocache.redis.assume-maxmemory-policy=noeviction")
                .run(context -> {
                    Await.until(
                            "the checks at creation and on subscribing are refused",
                            () -> Pattern.compile("rejected_calls=(?![01],)")
                                    .matcher(redis.info("commandstats").get("cmdstat_info"))
                                    .find());
                    redis.call("ACL", "SETUSER", "shop", "+info");

                    Await.until(
                            "the policy is found",
                            Duration.ofSeconds(45),
                            () -> log.getOut().contains("allkeys-random"));
                });
    }

    @Test
    void nothingNeedsConfigOrKeys() {
        ApplicationContextRunner application = as("-config -keys", application(Prices.class, Flags.class));

        application.run(context -> {
            context.getBean(Flags.class).put("dark", "on");
            context.getBean(Prices.class).put("tea", "2");
            context.getBean(Prices.class).invalidateAll();

            assertThat(context.getBean(Flags.class).get("dark")).isEqualTo("on");
            assertThat(context.getBean(Prices.class).get("tea")).isEqualTo("1");
        });
        redis.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu");
        assertThat(failure(application)).contains("Cache 'Flags'", "allkeys-lfu");
        assertThat(redis.call("ACL", "LOG")).hasToString("[]");
    }

    private void assertFollows(Prices reader, Prices writer) {
        assertThat(reader.get("tea")).isEqualTo("1");
        database.put("tea", "2");
        assertThat(reader.get("tea")).isEqualTo("1");

        writer.invalidate("tea");
        Await.untilAsserted(() -> assertThat(reader.get("tea")).isEqualTo("2"));
    }

    private ApplicationContextRunner application(Class<?>... interfaces) {
        return Declared.caches(Contexts.onRedis(redis), interfaces)
                .withBean(PriceLoader.class, () -> database::get)
                .withPropertyValues("cocache.redis.command-timeout=30s");
    }

    interface PriceLoader extends CacheLoader<String, String> {}

    private ApplicationContextRunner as(String denied, ApplicationContextRunner application) {
        redis.call((Object[]) ("ACL SETUSER shop on >secret ~* &* +@all " + denied).split(" "));
        return application.withPropertyValues("spring.data.redis.username=shop", "spring.data.redis.password=secret");
    }
}
