package io.cocache.spring.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.codec.StringCodec;
import io.cocache.harness.RedisServer;
import io.cocache.runtime.CoCacheFactory;
import io.cocache.spec.StoreSpec;
import io.cocache.spring.Contexts;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeploymentsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.data.redis.url=redis://:s3cret@ADDRESS",
                "spring.data.redis.username= spring.data.redis.password=s3cret"
            })
    void anEmptyUserName_logsInAsTheDefaultUser(String settings) {
        try (RedisServer redis = RedisServer.start("requirepass s3cret")) {
            Contexts.onRedis(redis)
                    .withPropertyValues(
                            settings.replace("ADDRESS", redis.address()).split(" "))
                    .withPropertyValues("cocache.redis.command-timeout=20s")
                    .run(context -> context.getBean(CoCacheFactory.class)
                            .create(StoreSpec.<String, String>builder("flags")
                                    .codec(StringCodec.INSTANCE)
                                    .build())
                            .put("k", "v"));

            assertThat(redis.number("EXISTS", "cocache:flags:k")).isOne();
        }
    }
}
