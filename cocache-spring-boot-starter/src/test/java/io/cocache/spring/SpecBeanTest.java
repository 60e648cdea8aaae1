package io.cocache.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.Cache;
import io.cocache.SetStore;
import io.cocache.Store;
import io.cocache.Versioned;
import io.cocache.VersionedCache;
import io.cocache.VersionedStore;
import io.cocache.codec.StringCodec;
import io.cocache.harness.RedisServer;
import io.cocache.spec.CacheSpec;
import io.cocache.spec.SetStoreSpec;
import io.cocache.spec.StoreSpec;
import io.cocache.spec.VersionedCacheSpec;
import io.cocache.spec.VersionedStoreSpec;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

class SpecBeanTest {
    @EnableCoCache(caches = Flags.class)
    static class Specs {
        @Bean
        @Primary
        CacheSpec<String, String> greetingSpec() {
            return CacheSpec.<String, String>builder("hello")
                    .codec(StringCodec.INSTANCE)
                    .loader(name -> "hello " + name)
                    .build();
        }

        @Bean
        CacheSpec<String, String> farewells() {
            return CacheSpec.<String, String>builder("bye")
                    .codec(StringCodec.INSTANCE)
                    .loader(name -> "bye " + name)
                    .build();
        }

        @Bean
        CacheSpec<Long, String> numberSpec() {
            return CacheSpec.<Long, String>builder("number")
                    .codec(StringCodec.INSTANCE)
                    .loader(number -> "#" + number)
                    .build();
        }

        @Bean
        VersionedCacheSpec<String, String> viewSpec() {
            return VersionedCacheSpec.<String, String>builder("view")
                    .codec(StringCodec.INSTANCE)
                    .versionedLoader(key -> new Versioned<>(key, 7))
                    .build();
        }

        @Bean
        StoreSpec<Long, String> codeSpec() {
            return StoreSpec.<Long, String>builder("code")
                    .codec(StringCodec.INSTANCE)
                    .build();
        }

        @Bean
        VersionedStoreSpec<String, String> statusSpec() {
            return VersionedStoreSpec.<String, String>builder("status")
                    .codec(StringCodec.INSTANCE)
                    .build();
        }

        @Bean
        SetStoreSpec<String, String> roomMembersSpec() {
            return SetStoreSpec.<String, String>builder("room-members")
                    .elementCodec(StringCodec.INSTANCE)
                    .build();
        }
    }

    interface Flags extends Store<String, String> {}

    record Injected(
            Cache<String, String> primary,
            @Qualifier("farewellsCache") Cache<String, String> qualified,
            Cache<Long, String> numbers,
            VersionedCache<String, String> views,
            Store<Long, String> codes,
            Store<String, String> flags,
            VersionedStore<String, String> statuses,
            SetStore<String, String> rooms) {}

    @Test
    void eachSpecBecomesABeanNamedAfterIt() {
        Contexts.inMemory().withUserConfiguration(Specs.class).run(context -> {
            assertThat(context.getBean("greeting", Cache.class).name()).isEqualTo("hello");
            assertThat(context.getBean("farewellsCache", Cache.class).name()).isEqualTo("bye");
            assertThat(context.getBean("roomMembers", SetStore.class).name()).isEqualTo("room-members");
        });
    }

    @Test
    void cachesAreInjectedByTheirGenericTypeAndWorkOnRedis() {
        Contexts.onRedis(RedisServer.shared())
                .withPropertyValues("cocache.key-prefix=" + UUID.randomUUID() + ":")
                .withUserConfiguration(Specs.class)
                .withBean(Injected.class)
                .run(context -> {
                    Injected caches = context.getBean(Injected.class);
                    caches.codes().put(1L, "4711");
                    caches.flags().put("dark", "on");
                    caches.statuses().putIfNewer("door", "open", 3);
                    caches.rooms().add("lobby", List.of("ann"));

                    assertThat(caches.primary().get("ann")).isEqualTo("hello ann");
                    assertThat(caches.qualified().get("ann")).isEqualTo("bye ann");
                    assertThat(caches.numbers().get(4L)).isEqualTo("#4");
                    assertThat(caches.views().getVersioned("v")).isEqualTo(new Versioned<>("v", 7));
                    assertThat(caches.codes().get(1L)).isEqualTo("4711");
                    assertThat(caches.flags()).isInstanceOf(Flags.class);
                    assertThat(caches.flags().get("dark")).isEqualTo("on");
                    assertThat(caches.statuses().get("door")).isEqualTo("open");
                    assertThat(caches.rooms().get("lobby")).containsExactly("ann");
                });
    }

    @Test
    void cachesAreFoundByTypeOnceTheyExistToo() {
        Contexts.inMemory().withUserConfiguration(Specs.class).run(context -> {
            Injected late = context.getAutowireCapableBeanFactory().createBean(Injected.class);

            assertThat(late.numbers()).isSameAs(context.getBean("number"));
            assertThat(late.codes()).isSameAs(context.getBean("code"));
        });
    }
}
