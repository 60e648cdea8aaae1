package io.cocache.example.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cocache.harness.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    private static final String SUCCESS = "Every step gave the right result.";

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, UTF_8);

    @Test
    void onAThrowawayRedis_walksThroughAllTypesAndAnOutage_andStopsTheServer() {
        Backend.ThrowawayRedis backend = new Backend.ThrowawayRedis();
        try (Demo demo = new Demo(backend, out)) {
            demo.start();
            demo.walk();
        }

        assertThat(printed.toString(UTF_8)).containsSubsequence("a throwaway Redis", "Outage:", "Recovery:", SUCCESS);
        assertThat(backend.server().isRunning()).isFalse();
    }

    @Test
    void inMemory_walksThroughAllTypes_suggestsRequestsThatWork_andFailsOnAWrongResult() {
        try (Demo demo = new Demo(new Backend.InMemory(), out)) {
            demo.start();
            demo.walk();
            demo.suggestRequests();

            assertThat(printed.toString(UTF_8)).containsSubsequence("in memory", "No outage", SUCCESS);
            List<MatchResult> suggested = Pattern.compile("curl .* -X (\\w+) +'(.+)'")
                    .matcher(printed.toString(UTF_8))
                    .results()
                    .toList();
            assertThat(suggested)
                    .isNotEmpty()
                    .allSatisfy(curl -> assertThat(
                                    Instance.send(curl.group(1), curl.group(2)).status())
                            .as(curl.group())
                            .isEqualTo(200));

            // The first walk has changed the price that the first step expects.
            assertThatThrownBy(demo::walk).isInstanceOf(AssertionError.class).hasMessageContaining("should be");
        }
    }

    @Test
    void onTheUsersRedis_keepsToItsPrefix_andLeavesTheServerAsItWas() {
        try (RedisServer redis = RedisServer.start("requirepass s3cret")) {
            redis.call("SET", "cocache:products:1", "the user's own");
            String run = redis.info("server").get("run_id");

            try (Demo demo = new Demo(new OwnRedis("redis://:s3cret@" + redis.address()), out)) {
                demo.start();
                demo.walk();
                assertThat(redis.texts("KEYS", "cocache-demo-*")).isNotEmpty();
            }

            assertThat(redis.commandStats().keySet()) // Valkey's script engine runs CONFIG GET by itself
                    .noneMatch(name -> name.matches("flush.*|config(?!\\|get).*|.*save|debug"));
            assertThat(redis.info("server")).containsEntry("run_id", run);
            assertThat(redis.texts("KEYS", "*")).containsExactly("cocache:products:1");
            assertThat(redis.text("GET", "cocache:products:1")).isEqualTo("the user's own");
            assertThat(printed.toString(UTF_8)).contains("your Redis", SUCCESS).doesNotContain("s3cret");
        }
    }

    @Test
    void aRedisThatRefusesThePassword_isNamedWithTheRemedy() {
        try (RedisServer redis = RedisServer.start("requirepass s3cret")) {
            assertThatThrownBy(() -> new OwnRedis("redis://:mistyped@" + redis.address()))
                    .hasMessageContainingAll(redis.address(), "WRONGPASS", "leave out --redis")
                    .hasMessageNotContaining("mistyped");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not a uri", "redis://", "redis://:pass word@"})
    void aMalformedUri_isRefusedWithTheRightForm(String uri) {
        assertThatThrownBy(() -> new OwnRedis(uri)).hasMessageStartingWith("--redis takes redis://");
    }
}
