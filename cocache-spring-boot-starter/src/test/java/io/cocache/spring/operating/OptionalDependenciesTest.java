package io.cocache.spring.operating;

import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.Cache;
import io.cocache.harness.RedisServer;
import io.cocache.spring.CoCache;
import io.cocache.spring.EnableCoCache;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts an application in a class loader that really lacks the jars. Hiding classes from Boot's conditions would not
 * catch a class of ours that links to one of them.
 */
class OptionalDependenciesTest {
    private static final String ESSENTIAL = "classes|test-classes|cocache-(core|redis)|caffeine|jspecify|slf4j-api"
            + "|commons-logging|jackson-.*|micrometer-(commons|observation)|spring-(aop|beans|context|core|expression)"
            + "|spring-boot(-autoconfigure|-jackson)?";
    private static final String REDIS_STARTER = "spring-boot-(data-redis|data-commons|persistence|transaction|netty)"
            + "|spring-data-.*|spring-(tx|oxm|context-support)|lettuce-core|netty-.*|reactor-core|reactive-streams"
            + "|redis-authx-core";

    @Test
    void withNoOptionalJar_itWorksOnRedis() throws Exception {
        assertThat(start(
                        ESSENTIAL + "|" + REDIS_STARTER,
                        "--spring.data.redis.url=" + RedisServer.shared().uri(),
                        "--cocache.key-prefix=optional-dependencies:"))
                .isEmpty();
    }

    /** In memory, because Spring Data Redis would bring spring-tx to every case. */
    @ParameterizedTest(name = "with {0}")
    @CsvSource(textBlock = """
            spring-tx,                              ''
            spring-boot-cache,                      ''
            spring-boot-actuator(-autoconfigure)?,  cocacheEndpoint
            spring-boot-health,                     cocacheHealthIndicator
            micrometer-core,                        cocacheMeters
            """)
    void eachOptionalJar_addsItsBeansAndNoOthers(String jars, String beans) throws Exception {
        assertThat(start(ESSENTIAL + "|" + jars, "--cocache.backend=memory")).isEqualTo(beans);
    }

    @SuppressWarnings("unchecked")
    private static String start(String jars, String... settings) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            Path path = Path.of(entry);
            if (path.getFileName().toString().replaceAll("-\\d.*\\.jar", "").matches(jars)) {
                urls.add(path.toUri().toURL());
            }
        }
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            thread.setContextClassLoader(loader);
            Object application = loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            return ((Function<String[], String>) application).apply(settings);
        } finally {
            thread.setContextClassLoader(original);
        }
    }

    @CoCache(source = CoCache.Source.EXTERNAL)
    public interface Greetings extends Cache<String, String> {}

    /** Uses a cache, and returns the names of the optional beans that exist. */
    @EnableAutoConfiguration
    @EnableCoCache(caches = Greetings.class)
    public static class Application implements Function<String[], String> {
        @Override
        public String apply(String[] settings) {
            SpringApplication application = new SpringApplication(Application.class);
            application.setRegisterShutdownHook(false);
            application.setDefaultProperties(Map.of(
                    "spring.main.banner-mode", "off",
                    "management.endpoints.web.exposure.include", "cocache"));
            try (ConfigurableApplicationContext context = application.run(settings)) {
                Greetings greetings = context.getBean(Greetings.class);
                greetings.put("k", "hello");
                if (!"hello".equals(greetings.get("k"))) {
                    throw new AssertionError("The cache lost its value");
                }
                return String.join(
                        " ",
                        Stream.of("cocacheEndpoint", "cocacheHealthIndicator", "cocacheMeters")
                                .filter(context::containsBean)
                                .toList());
            }
        }
    }
}
