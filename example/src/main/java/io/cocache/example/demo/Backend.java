package io.cocache.example.demo;

import io.cocache.backend.memory.InMemoryBackend;
import io.cocache.harness.RedisServer;
import java.util.Map;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;

/** What stands between the instances. */
interface Backend extends AutoCloseable {
    String description();

    /** Points an instance at this backend. */
    void connect(SpringApplicationBuilder application, Map<String, String> settings);

    @Override
    void close();

    record ThrowawayRedis(RedisServer server) implements Backend {
        ThrowawayRedis() {
            this(RedisServer.start());
        }

        @Override
        public String description() {
            return "a throwaway Redis at " + server.address();
        }

        @Override
        public void connect(SpringApplicationBuilder application, Map<String, String> settings) {
            settings.put("spring.data.redis.url", server.uri());
        }

        @Override
        public void close() {
            server.close();
        }
    }

    /** Both instances get the same backend as a bean. {@code cocache.backend=memory} would give each its own. */
    record InMemory(InMemoryBackend shared) implements Backend {
        InMemory() {
            this(new InMemoryBackend());
        }

        @Override
        public String description() {
            return "in memory, since no redis-server or valkey-server (7.0 or later) is on PATH";
        }

        @Override
        public void connect(SpringApplicationBuilder application, Map<String, String> settings) {
            application.initializers(context -> context.getBeanFactory().registerSingleton("backend", shared));
            settings.put("spring.autoconfigure.exclude", DataRedisAutoConfiguration.class.getName());
        }

        @Override
        public void close() {
            shared.close();
        }
    }
}
