package io.cocache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.cocache.CacheWriteException;
import io.cocache.Lookup;
import io.cocache.harness.Await;
import io.cocache.harness.FaultProxy;
import io.cocache.harness.RedisServer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The bounds that the default settings promise, in real time. */
@Isolated
class SilentLinkTest {
    /** A cache reads a clock that a timer thread advances, and a busy machine may hold that thread up. */
    private static final Duration LATE_TICK = Duration.ofMillis(500);

    @AutoClose
    private final RedisServer server = RedisServer.start();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(server);

    @Test
    void anInstanceThatIsCutOffSilentlyStopsServingOldValuesInTimeAndRecovers() {
        var source = new ConcurrentHashMap<>(Map.of("k", "old"));
        try (var a = Instance.of(RedisBackend.builder().uri(proxy.uri()).assumeMaxmemoryPolicy("noeviction"));
                var b = Instance.of(Client.patient().uri(server.uri()))) {
            var writer = b.store("sessions");
            var invalidator = b.cache("users", source);
            writer.put("k", "old");
            var store = a.store("sessions");
            var cache = a.cache("users", source);
            Await.untilAsserted(() -> assertThat(store.get("k")).isEqualTo("old"));
            assertThat(cache.get("k")).isEqualTo("old");

            proxy.all().swallow();
            long cutOff = System.nanoTime();
            writer.delete("k");
            source.put("k", "new");
            invalidator.invalidate("k");

            assertThat(lastTrue(cutOff, () -> store.lookup("k") instanceof Lookup.Present))
                    .isBetween(Duration.ZERO, Duration.ofSeconds(5));
            assertThat(lastTrue(cutOff, () -> "old".equals(cache.get("k"))))
                    .isBetween(Duration.ZERO, Duration.ofSeconds(10).plus(LATE_TICK));
            for (int i = 0; i < 1000; i++) { // at one timeout each, these would outlast the test
                assertThat(store.lookup("k")).isInstanceOf(Lookup.Unknown.class);
                assertThat(cache.get("other" + i)).isNull();
                assertThatExceptionOfType(CacheWriteException.class)
                        .isThrownBy(() -> store.put("k", "unsent"))
                        .matches(failure -> !failure.outcomeUnknown());
            }

            proxy.restore();
            assertThat(lastTrue(System.nanoTime(), () -> store.lookup("k") instanceof Lookup.Unknown))
                    .isLessThan(Duration.ofSeconds(5));
            assertThat(store.get("k")).isNull();
            writer.put("k", "back");
            Await.until("the new value", Duration.ofSeconds(5), () -> "back".equals(store.get("k")));
        }
    }

    /** When the last check that came out true began, or a negative time if none did. A slow test cannot raise it. */
    private static Duration lastTrue(long sinceNanos, BooleanSupplier check) {
        long[] last = {-1};
        Await.until("a change", () -> {
            long began = System.nanoTime() - sinceNanos;
            boolean still = check.getAsBoolean();
            last[0] = still ? began : last[0];
            return !still;
        });
        return Duration.ofNanos(last[0]);
    }
}
