package io.cocache.spring;

import io.cocache.harness.RedisServer;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Application contexts with the starter and no more of Boot than it needs. */
public final class Contexts {
    private static final ApplicationContextRunner STARTER = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(CoCacheAutoConfiguration.class, JacksonAutoConfiguration.class));

    private Contexts() {}

    public static ApplicationContextRunner inMemory() {
        return STARTER.withPropertyValues("cocache.backend=memory");
    }

    /** Contexts on the same port form a fleet. */
    public static ApplicationContextRunner onRedis(int port) {
        return STARTER.withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class))
                .withPropertyValues("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + port);
    }

    public static ApplicationContextRunner onRedis(RedisServer redis) {
        return onRedis(redis.port());
    }
}
