package io.cocache.spring.operating;

import io.cocache.Cache;
import io.cocache.SetStore;
import io.cocache.Store;
import io.cocache.Versioned;
import io.cocache.VersionedCache;
import io.cocache.VersionedStore;
import io.cocache.codec.StringCodec;
import io.cocache.runtime.CoCacheFactory;
import io.cocache.spec.CacheSpec;
import io.cocache.spec.SetStoreSpec;
import io.cocache.spec.StoreSpec;
import io.cocache.spec.VersionedCacheSpec;
import io.cocache.spec.VersionedStoreSpec;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A web application on loopback with Actuator exposed and one cache of each type. */
final class Service implements AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    final ConfigurableApplicationContext context;
    final CoCacheFactory factory;
    final Cache<String, String> users;
    final VersionedCache<String, String> orders;
    final Store<String, String> sessions;
    final VersionedStore<String, String> devices;
    final SetStore<String, String> rooms;

    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class Application {}

    record Reply(int status, String body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        String at(String pointer) {
            return json().requiredAt(pointer).asString();
        }
    }

    Service(String redisUri, String... settings) {
        Stream<String> always = Stream.of(
                "spring.main.web-application-type=servlet",
                "spring.main.banner-mode=off",
                "server.address=127.0.0.1",
                "server.port=0",
                "server.shutdown=immediate",
                "spring.data.redis.url=" + redisUri,
                "cocache.redis.command-timeout=20s",
                "management.health.redis.enabled=false",
                "management.endpoint.health.show-details=always",
                "management.endpoints.web.exposure.include=cocache,health,prometheus");
        context = SpringApplication.run(
                Application.class,
                Stream.concat(always, Stream.of(settings))
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new));
        factory = context.getBean(CoCacheFactory.class);
        users = factory.create(cache("users")
                .updatePolicy(policy -> policy.ttl(Duration.ofMinutes(10)))
                .build());
        orders = factory.create(VersionedCacheSpec.<String, String>builder("orders")
                .codec(StringCodec.INSTANCE)
                .versionedLoader(key -> new Versioned<>("loaded " + key, 1))
                .build());
        sessions = factory.create(StoreSpec.<String, String>builder("sessions")
                .codec(StringCodec.INSTANCE)
                .build());
        devices = factory.create(VersionedStoreSpec.<String, String>builder("devices")
                .codec(StringCodec.INSTANCE)
                .build());
        rooms = factory.create(SetStoreSpec.<String, String>builder("rooms")
                .elementCodec(StringCodec.INSTANCE)
                .build());
    }

    static CacheSpec.Builder<String, String> cache(String name) {
        return CacheSpec.<String, String>builder(name)
                .codec(StringCodec.INSTANCE)
                .loader(key -> "loaded " + key);
    }

    /** Sends a request such as {@code GET /cocache/users}, to a path under {@code /actuator}. */
    Reply send(String request) {
        return send(request, null);
    }

    Reply send(String request, Object json) {
        String[] parts = request.split(" ", 2);
        String url = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port")
                + context.getEnvironment().getProperty("server.servlet.context-path", "") + "/actuator" + parts[1];
        HttpRequest.Builder http = HttpRequest.newBuilder(URI.create(url)).method(parts[0], BodyPublishers.noBody());
        if (json != null) {
            http.header("Content-Type", "application/json")
                    .method(
                            parts[0],
                            BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(json)));
        }
        HttpResponse<String> response = HTTP.sendAsync(http.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.body());
    }

    @Override
    public void close() {
        context.close();
    }
}
