package io.cocache.example.demo;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.NestedExceptionUtils;

/** The user's server. The demo keeps to a random prefix there, and removes those keys and no others when it ends. */
final class OwnRedis implements Backend {
    private final String keyPrefix =
            "cocache-demo-" + UUID.randomUUID().toString().substring(0, 8) + ":";
    private final String uri;
    private final String address;
    private final RedisClient client;
    private final RedisCommands<String, String> redis;

    OwnRedis(String uri) {
        this.uri = uri;
        RedisURI parsed = parse(uri);
        address = parsed.getHost() + ":" + parsed.getPort();
        client = RedisClient.create(parsed);
        try {
            redis = client.connect().sync();
        } catch (RedisException e) {
            client.shutdown();
            throw new Unusable(
                    "Redis at " + address + " cannot be used: "
                            + NestedExceptionUtils.getMostSpecificCause(e).getMessage()
                            + ". Check the URI, or leave out --redis.",
                    e);
        }
    }

    /** No message repeats the URI, which may hold a password. */
    private static RedisURI parse(String uri) {
        try {
            if (!uri.matches("rediss?://.+")) {
                throw new IllegalArgumentException("wrong scheme");
            }
            RedisURI parsed = RedisURI.create(uri);
            parsed.setTimeout(Duration.ofSeconds(10));
            return parsed;
        } catch (IllegalArgumentException e) {
            throw new Unusable("--redis takes redis://[[user]:password@]host[:port][/database], or rediss://.", e);
        }
    }

    @Override
    public String description() {
        return "your Redis at " + address + ", under the prefix " + keyPrefix;
    }

    @Override
    public void connect(SpringApplicationBuilder application, Map<String, String> settings) {
        settings.put("spring.data.redis.url", uri);
        settings.put("cocache.key-prefix", keyPrefix);
    }

    @Override
    public void close() {
        try (client) {
            ScanIterator.scan(redis, ScanArgs.Builder.matches(keyPrefix + "*").limit(1000))
                    .forEachRemaining(redis::unlink);
        } catch (RedisException e) {
            System.err.println("Keys that start with " + keyPrefix + " may be left at " + address + ": " + e);
        }
    }
}
