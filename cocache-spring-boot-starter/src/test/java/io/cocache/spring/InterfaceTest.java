package io.cocache.spring;

import static io.cocache.spring.Declared.caches;
import static io.cocache.spring.Declared.report;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cocache.AsyncCacheLoader;
import io.cocache.Cache;
import io.cocache.CacheLoader;
import io.cocache.ConditionalGet;
import io.cocache.Digest;
import io.cocache.Store;
import io.cocache.Versioned;
import io.cocache.VersionedCache;
import io.cocache.codec.Codec;
import io.cocache.codec.StringCodec;
import io.cocache.spec.PolicyReport;
import io.cocache.spec.PolicySource;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class InterfaceTest {
    record User(String name) {}

    @CoCache(
            name = "people",
            namespace = "person",
            keyPrefix = "${literal}:",
            ttl = CoCache.FOREVER,
            ttlJitter = 0,
            absentTtl = 7,
            localMaxAge = 120,
            source = CoCache.Source.EXTERNAL,
            unknownRead = CoCache.UnknownRead.ABSENT)
    @CaffeineCache(maximumSize = CoCache.FOREVER, initialCapacity = 64, expireAfterAccess = 90)
    interface Everything extends Cache<String, User> {}

    @Test
    void everyAttributeIsDeclaredAndBeatsTheDefaults() {
        caches(Everything.class)
                .withPropertyValues("cocache.defaults.cache.ttl=5m", "cocache.defaults.cache.local-maximum-size=5")
                .run(context -> {
                    PolicyReport report = report(context, "people");

                    assertThat(context.getBean("people")).isInstanceOf(Everything.class);
                    assertThat(report.keyPrefix().value()).isEqualTo("${literal}:");
                    assertThat(from(PolicySource.DECLARATION, report))
                            .isEqualTo(Map.of(
                                    "ttl", "forever",
                                    "ttl-jitter", "off",
                                    "absent-ttl", "7s",
                                    "local-max-age", "2m",
                                    "unknown-read", "absent",
                                    "local-maximum-size", String.valueOf(Long.MAX_VALUE),
                                    "local-initial-capacity", "64",
                                    "local-expire-after-access", "90s"));
                });
    }

    @CoCache(ttl = 1)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Brief {}

    @CoCache(ttl = 2)
    @CaffeineCache(maximumSize = 2)
    interface Parent<V> extends Store<String, List<V>> {}

    @Brief
    interface Child extends Parent<User> {}

    @Test
    void annotationsOfParentsAndMetaAnnotationsDoNotCount() {
        caches(Child.class)
                .withPropertyValues("cocache.defaults.store.local-maximum-size=5")
                .run(context -> {
                    assertThat(from(PolicySource.DECLARATION, report(context, "Child")))
                            .isEmpty();
                    assertThat(from(PolicySource.DEFAULTS, report(context, "Child")))
                            .isEqualTo(Map.of("local-maximum-size", "5"));
                });
    }

    @Test
    void jacksonReadsTheValueTypeThroughGenericParents() {
        caches(Child.class).run(context -> {
            Child teams = context.getBean(Child.class);
            teams.put("red", List.of(new User("ann")));

            assertThat(teams.get("red")).containsExactly(new User("ann"));
        });
    }

    interface Users extends Cache<String, User> {
        default String nameOf(String id) {
            return get(id).name();
        }
    }

    @CoCache(refreshWindow = 30)
    interface Teams extends Cache<String, List<User>> {}

    interface Views extends VersionedCache<String, User> {}

    @CoCache(loader = "upper")
    interface Chosen extends Cache<Long, String> {}

    static class Loaders {
        final IllegalStateException failure = new IllegalStateException("the database is down");

        @Bean
        CacheLoader<String, User> users() {
            return id -> {
                if (id.equals("broken")) {
                    throw failure;
                }
                return new User(id);
            };
        }

        @Bean
        AsyncCacheLoader<String, List<User>> teams() {
            return id -> completedFuture(List.of(new User(id)));
        }

        @Bean
        CacheLoader<String, List<String>> otherLists() {
            return List::of;
        }

        @Bean
        CacheLoader<String, Versioned<User>> views() {
            return id -> new Versioned<>(new User(id), 3);
        }

        @Bean
        CacheLoader<Long, String> lower() {
            return id -> "lower";
        }

        @Bean
        CacheLoader<Long, String> upper() {
            return id -> "UPPER";
        }
    }

    @Test
    void loadersAreMatchedByTheirWholeTypeOrByName() {
        caches(Users.class, Teams.class, Views.class, Chosen.class)
                .withUserConfiguration(Loaders.class)
                .run(context -> {
                    assertThat(context.getBean(Users.class).nameOf("ann")).isEqualTo("ann");
                    assertThat(context.getBean(Teams.class).get("red")).containsExactly(new User("red"));
                    assertThat(context.getBean(Views.class).getVersioned("v"))
                            .isEqualTo(new Versioned<>(new User("v"), 3));
                    assertThat(context.getBean(Chosen.class).get(1L)).isEqualTo("UPPER");
                });
    }

    @Test
    void aCacheWithALoaderTakesARefreshWindow() {
        caches(Teams.class)
                .withUserConfiguration(Loaders.class)
                .run(context -> assertThat(from(PolicySource.DECLARATION, report(context, "Teams")))
                        .isEqualTo(Map.of("refresh-window", "30s")));
    }

    @Test
    void exceptionsPassThroughUnwrapped() {
        caches(Users.class)
                .withUserConfiguration(Loaders.class)
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(Users.class).nameOf("broken"))
                        .isSameAs(context.getBean(Loaders.class).failure));
    }

    record UserService(Users cache) implements CacheLoader<String, User> {
        @Override
        public User load(String id) {
            return new User("single " + id);
        }

        @Override
        public Map<String, User> loadAll(Collection<String> ids) {
            return ids.stream().collect(toMap(id -> id, id -> new User("batch " + id)));
        }
    }

    @Test
    void aServiceMayLoadTheCacheThatItInjects() {
        caches(Users.class).withBean(UserService.class).run(context -> {
            Users users = context.getBean(UserService.class).cache();

            assertThat(users.nameOf("a")).isEqualTo("single a");
            assertThat(users.getAll(List.of("b", "c")).values())
                    .containsExactly(new User("batch b"), new User("batch c"));
        });
    }

    interface ByType extends Store<String, User> {}

    @CoCache(codec = "plain")
    interface ByName extends Store<String, String> {}

    interface ByJackson extends Store<String, List<User>> {}

    static class Codecs {
        @Bean
        Codec<User> userCodec() {
            return new Codec<>() {
                @Override
                public byte[] encode(User user) {
                    return user.name().getBytes(UTF_8);
                }

                @Override
                public User decode(byte[] bytes) {
                    return new User(new String(bytes, UTF_8));
                }
            };
        }

        @Bean
        Codec<String> plain() {
            return StringCodec.INSTANCE;
        }

        @Bean
        Codec<String> unused() {
            return null;
        }
    }

    @Test
    void theCodecIsTheNamedBeanOrTheOnlyOneOfItsTypeOrTheApplicationsMapper() {
        caches(ByType.class, ByName.class, ByJackson.class)
                .withUserConfiguration(Codecs.class)
                .withPropertyValues("spring.jackson.property-naming-strategy=UPPER_CAMEL_CASE")
                .run(context -> {
                    assertStored(context.getBean(ByType.class), new User("ann"), "ann");
                    assertStored(context.getBean(ByName.class), "bob", "bob");
                    assertStored(context.getBean(ByJackson.class), List.of(new User("cy")), "[{\"Name\":\"cy\"}]");
                });
    }

    @EnableCoCache(caches = ByType.class)
    static class First {}

    @EnableCoCache(caches = {ByType.class, ByJackson.class})
    static class Second {}

    @Test
    void anInterfaceThatIsListedTwiceIsOneCache() {
        Contexts.inMemory()
                .withUserConfiguration(First.class, Second.class)
                .run(context ->
                        assertThat(context.getBeanNamesForType(Store.class)).containsExactly("ByType", "ByJackson"));
    }

    private static <V> void assertStored(Store<String, V> store, V value, String payload) {
        store.put("key", value);
        assertThat(store.getIfChanged("key", null))
                .isEqualTo(new ConditionalGet.Present<>(value, Digest.of(payload.getBytes(UTF_8))));
    }

    private static Map<String, String> from(PolicySource source, PolicyReport report) {
        return report.fields().entrySet().stream()
                .filter(field -> field.getValue().source() == source)
                .collect(toMap(
                        field -> field.getKey().key(), field -> field.getValue().value()));
    }
}
