package io.cocache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.harness.Await;
import io.cocache.harness.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OtherLanguagesTest {
    @AutoClose
    private final RedisServer server = RedisServer.start();

    /** The command-line client that came with the server. */
    private static Path cli() {
        var binary = Path.of(RedisServer.binary().orElseThrow());
        return Stream.of("redis-cli", "valkey-cli")
                .map(binary::resolveSibling)
                .filter(Files::isExecutable)
                .findFirst()
                .orElse(Path.of("redis-cli"));
    }

    @Test
    void theManualsCommandLineInvalidatesOneKeyAtBothLevels() throws Exception {
        var source = new ConcurrentHashMap<>(Map.of("42", "old", "43", "old"));
        try (var instance = Instance.of(Client.patient().uri(server.uri()))) {
            var users = instance.cache("users", source);
            assertThat(users.getAll(source.keySet()).values()).containsExactly("old", "old");
            source.replaceAll((key, value) -> "new");
            String arguments = Manual.find("stored-format.md", "(?m)^redis-cli (.+)$");

            var shell = new ProcessBuilder("sh", "-c", "\"$0\" -u \"$1\" " + arguments, cli().toString(), server.uri())
                    .redirectErrorStream(true)
                    .start();

            assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
                    .as("receivers")
                    .isEqualTo("1\n");
            Await.until("the reload", () -> "new".equals(users.get("42")));
            assertThat(users.get("43")).isEqualTo("old");
        }
    }
}
