package io.cocache.spring;

import static io.cocache.spring.Declared.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.Mockito.mock;

import io.cocache.Store;
import io.cocache.harness.Certificates;
import io.cocache.harness.ClusterNode;
import io.cocache.harness.Loopback;
import io.cocache.harness.RedisCluster;
import io.cocache.harness.RedisServer;
import io.cocache.harness.SentinelGroup;
import io.cocache.spec.PolicyField;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Each way of telling Boot where Redis is. Host and port name a closed port, so falling back on them would fail. */
class ConnectionTest {
    interface Flags extends Store<String, String> {}

    private final String prefix = UUID.randomUUID() + ":";
    private final ApplicationContextRunner runner = Declared.caches(Contexts.onRedis(Loopback.freePort()), Flags.class)
            .withPropertyValues("cocache.key-prefix=" + prefix);

    @Test
    void aUrlGivesTheAddressAndTheAclUser() {
        try (RedisServer redis = RedisServer.start()) {
            redis.call("ACL", "SETUSER", "shop", "on", ">p@ss", "~*", "&*", "+@all");

            assertWrites(
                    runner.withPropertyValues(
                            "spring.data.redis.url=redis://shop:p%40ss@" + redis.address() + "/3",
                            "spring.data.redis.client-name=checkout"),
                    key -> {
                        assertThat(redis.info("keyspace")).containsOnlyKeys("db3");
                        assertThat(redis.text("CLIENT", "LIST")).containsPattern("name=checkout.* user=shop");
                    });
        }
    }

    @Test
    void connectionDetailsBeatTheProperties() {
        RedisServer redis = RedisServer.shared();
        DataRedisConnectionDetails details = new DataRedisConnectionDetails() {
            @Override
            public Standalone getStandalone() {
                return Standalone.of(redis.host(), redis.port());
            }
        };

        assertWrites(
                runner.withBean(DataRedisConnectionDetails.class, () -> details),
                key -> assertThat(redis.call("EXISTS", key)).isEqualTo(1L));
    }

    @Test
    void theApplicationsOwnFactoryIsFollowedButNotUsed() {
        RedisServer redis = RedisServer.shared();
        LettuceConnectionFactory factory =
                new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(redis.uri()));
        factory.setEarlyStartup(false);
        factory.setAutoStartup(false);

        runner.withBean(RedisConnectionFactory.class, () -> factory).run(context -> {
            context.getBean(Flags.class).put("dark", "on");

            assertThat(redis.call("EXISTS", prefix + "Flags:dark")).isEqualTo(1L);
            assertThat(factory.isRunning()).isFalse();
        });
    }

    @Test
    void anSslBundleGivesTheKeysAndTheTrust() {
        try (RedisServer redis = RedisServer.startTls("tls-auth-clients yes")) {
            String pem = "spring.ssl.bundle.pem.redis.";
            Certificates certificates = Certificates.shared();

            assertWrites(
                    runner.withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
                            .withPropertyValues(
                                    pem + "truststore.certificate=file:" + certificates.certificatePem(),
                                    pem + "keystore.certificate=file:" + certificates.certificatePem(),
                                    pem + "keystore.private-key=file:" + certificates.privateKeyPem(),
                                    "spring.data.redis.ssl.bundle=redis",
                                    "spring.data.redis.connect-timeout=30s",
                                    "spring.data.redis.port=" + redis.port()),
                    key -> assertThat(redis.call("EXISTS", key)).isEqualTo(1L));
        }
    }

    @Test
    void aRedissUrlNeverConnectsInClearText() {
        ApplicationContextRunner tls = runner.withPropertyValues(
                "spring.data.redis.url=rediss://" + RedisServer.shared().address(),
                "spring.data.redis.connect-timeout=300ms");

        assertThat(failure(tls)).contains("Cache 'Flags'", "maxmemory-policy cannot be read");
        assertThat(failure(withoutLettuce(tls))).contains("Cache 'Flags'", "maxmemory-policy cannot be read");
    }

    @Test
    void sentinelsNameThePrimary() {
        try (SentinelGroup group = SentinelGroup.start(0, 1, List.of(), List.of())) {
            group.call("ACL", "SETUSER", "shop", "on", ">secret", "~*", "&*", "+@all");
            group.sentinels().get(0).call("ACL", "SETUSER", "watcher", "on", ">other", "~*", "&*", "+@all");

            assertWrites(
                    runner.withPropertyValues(
                            "spring.data.redis.username=shop",
                            "spring.data.redis.password=secret",
                            "spring.data.redis.database=2",
                            "spring.data.redis.sentinel.username=watcher",
                            "spring.data.redis.sentinel.password=other",
                            "spring.data.redis.sentinel.master=" + SentinelGroup.NAME,
                            "spring.data.redis.sentinel.nodes="
                                    + group.sentinels().get(0).address()),
                    key -> {
                        assertThat(group.primary().info("keyspace")).containsOnlyKeys("db2");
                        assertThat(group.text("CLIENT", "LIST")).contains("user=shop");
                        assertThat(group.sentinels().get(0).text("CLIENT", "LIST"))
                                .contains("user=watcher");
                    });
        }
    }

    @Test
    void clusterNodesAreSeeds() {
        try (RedisCluster cluster = RedisCluster.start(0)) {
            String nodes = cluster.nodes().stream().map(ClusterNode::address).collect(Collectors.joining(","));

            assertWrites(
                    runner.withPropertyValues(
                            "spring.data.redis.cluster.nodes=" + nodes, "cocache.redis.channel-mode=SHARDED"),
                    key -> {
                        assertThat(cluster.call("EXISTS", key)).isEqualTo(1L);
                        assertThat(cluster.nodes())
                                .anyMatch(node -> node.server().commandCalls("spublish") > 0);
                    });
        }
    }

    @Test
    void fixedReplicasAreRefused() {
        assertThat(failure(runner.withPropertyValues(
                        "spring.data.redis.masterreplica.nodes=127.0.0.1:" + Loopback.freePort())))
                .contains("spring.data.redis.masterreplica", "Use Sentinel");
    }

    @Test
    void theBackendTakesItsLimitsFromTheSettings() {
        runner.withPropertyValues(
                        "spring.data.redis.port=" + RedisServer.shared().port(),
                        "cocache.redis.command-timeout=7s",
                        "cocache.redis.max-value-size=1KB")
                .run(context -> {
                    assertThat(Declared.report(context, "Flags")
                                    .fields()
                                    .get(PolicyField.READ_TIMEOUT)
                                    .value())
                            .isEqualTo("7s");
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> context.getBean(Flags.class).put("large", "x".repeat(1024)));
                });
    }

    /** Writes with the Lettuce factory as the guide, then with the connection details. */
    private void assertWrites(ApplicationContextRunner configured, Consumer<String> checkStorageKey) {
        for (ApplicationContextRunner each : List.of(configured, withoutLettuce(configured))) {
            each.withPropertyValues("cocache.redis.command-timeout=30s").run(context -> {
                String key = UUID.randomUUID().toString();
                context.getBean(Flags.class).put(key, "on");
                checkStorageKey.accept(prefix + "Flags:" + key);
            });
        }
    }

    /** Stands for an application on Jedis. */
    private static ApplicationContextRunner withoutLettuce(ApplicationContextRunner runner) {
        return runner.withBean("otherClient", RedisConnectionFactory.class, () -> mock(RedisConnectionFactory.class));
    }
}
