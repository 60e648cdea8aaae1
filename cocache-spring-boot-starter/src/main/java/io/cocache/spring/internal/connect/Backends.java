package io.cocache.spring.internal.connect;

import io.cocache.backend.CoherenceBackend;
import io.cocache.backend.memory.InMemoryBackend;
import io.cocache.internal.Handles;
import io.cocache.internal.policy.Configuration;
import io.cocache.internal.policy.Option;
import io.cocache.internal.policy.Syntax;
import io.cocache.redis.ChannelMode;
import io.cocache.redis.RedisBackend;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;

/** Creates the backend that {@code cocache.backend} asks for. */
public final class Backends {
    private static final Logger log = LoggerFactory.getLogger(Backends.class);

    private Backends() {}

    public static CoherenceBackend create(Configuration configuration, BeanFactory beans) {
        if (configuration.get(Option.BACKEND).filter("memory"::equals).isPresent()) {
            log.warn("cocache.backend is memory, which serves one instance only: other instances see none of its"
                    + " writes or invalidations, and what stores hold ends with this process.");
            return new InMemoryBackend();
        }
        RedisBackend.Builder redis = RedisBackend.builder();
        Handles.open(redis).deployment(Deployments.like(ConnectionSettings.in(beans)));
        configuration.get(Option.COMMAND_TIMEOUT).ifPresent(redis::commandTimeout);
        configuration.get(Option.HEARTBEAT).ifPresent(redis::heartbeat);
        configuration
                .get(Option.CHANNEL_MODE)
                .map(Syntax.choice(ChannelMode.class)::parse)
                .ifPresent(redis::channelMode);
        configuration.get(Option.MAX_VALUE_SIZE).ifPresent(redis::maxValueSize);
        configuration.get(Option.STORE_EVICTION_CHECK).ifPresent(redis::storeEvictionCheck);
        configuration.get(Option.ASSUME_MAXMEMORY_POLICY).ifPresent(redis::assumeMaxmemoryPolicy);
        return redis.build();
    }
}
