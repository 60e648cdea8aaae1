package io.cocache.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.harness.RedisServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DifferentialTest {

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void redisAndTheInMemoryPortAnswerAndAnnounceAlike(long seed) {
        try (var redis = Client.connected(RedisServer.shared().uri())) {
            var twins = new Twins(seed, redis, RedisServer.shared());

            var announced = twins.run(2500);

            assertThat(announced.get(0)).isEqualTo(announced.get(1));
            for (var write :
                    "PutIfMatch DeleteIfMatch PutIfNewer Fill Release Evict AddMembers RemoveMembers".split(" ")) {
                assertThat(twins.outcomes).contains(write + " applied", write + " refused");
            }
        }
    }
}
