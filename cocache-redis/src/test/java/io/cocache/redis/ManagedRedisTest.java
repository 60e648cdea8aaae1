package io.cocache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cocache.harness.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManagedRedisTest {
    private static RedisServer withoutConfigAndKeys(String policy) {
        return RedisServer.start(
                "rename-command CONFIG \"\"", "rename-command KEYS \"\"", "maxmemory-policy " + policy);
    }

    @Test
    void cachesAndStoresNeedNeitherConfigNorKeys() {
        try (var server = withoutConfigAndKeys("noeviction");
                var instance = Instance.of(Client.patient().uri(server.uri()))) {
            var store = instance.store("sessions");
            var cache = instance.cache("users", Map.of("k", "loaded"));
            store.put("k", "kept");
            cache.put("k", "put");

            cache.invalidateAll();

            assertThat(store.get("k")).isEqualTo("kept");
            assertThat(cache.get("k")).isEqualTo("loaded");
        }
    }

    @Test
    void aServerWithoutScriptsIsNamedAsTheCause() {
        try (var server = RedisServer.start("rename-command EVAL \"\"");
                var client = Client.of(Client.patient().uri(server.uri()), Client.newSpace())) {
            assertThat(Client.failureOf(client.sendGet("k"))).hasMessageContaining("with scripts enabled");
        }
    }

    @Test
    void anEvictingPolicyIsFoundWithoutConfig() {
        try (var server = withoutConfigAndKeys("allkeys-lru");
                var instance = Instance.of(Client.patient().uri(server.uri()))) {
            assertThatThrownBy(() -> instance.store("sessions")).hasMessageContainingAll("sessions", "allkeys-lru");
        }
    }
}
