package io.cocache.example.demo;

import io.cocache.example.shop.ShopApplication;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One instance of the shop on a free loopback port, which the demo knows only through HTTP. */
final class Instance {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final String name;
    private volatile @Nullable ConfigurableApplicationContext context;
    private volatile String url = "";

    record Reply(int status, String body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        @Override
        public String toString() {
            return (status + " " + body).strip();
        }
    }

    Instance(String name) {
        this.name = name;
    }

    void start(Database database, Backend backend) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(ShopApplication.class)
                .registerShutdownHook(false)
                .initializers(starting -> starting.getBeanFactory().registerSingleton("dataSource", database));
        Map<String, String> settings = new HashMap<>(Map.of(
                "server.address", "127.0.0.1",
                "server.port", "0",
                "server.shutdown", "immediate",
                "spring.main.banner-mode", "off",
                "logging.level.root", "error",
                "logging.level.org.springframework.boot.SpringApplication", "off",
                // Two instances, their client and Redis share what may be a small, busy machine.
                "cocache.redis.command-timeout", "10s"));
        backend.connect(application, settings);
        ConfigurableApplicationContext started = application.run(settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new));
        context = started;
        url = "http://127.0.0.1:" + started.getEnvironment().getRequiredProperty("local.server.port");
    }

    String url() {
        return url;
    }

    /** Sends a request such as {@code GET /products/1}. */
    Reply send(String request) {
        String[] parts = request.split(" ", 2);
        return send(parts[0], url + parts[1]);
    }

    static Reply send(String method, String url) {
        try {
            HttpResponse<String> response = HTTP.send(
                    HttpRequest.newBuilder(URI.create(url))
                            .method(method, HttpRequest.BodyPublishers.noBody())
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }

    /** What the actuator endpoint says this instance has counted. */
    long count(String cache, String counter) {
        return send("GET /actuator/cocache/" + cache)
                .json()
                .required("counters")
                .required(counter)
                .asLong();
    }

    void close() {
        ConfigurableApplicationContext running = context;
        if (running != null) {
            running.close();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
