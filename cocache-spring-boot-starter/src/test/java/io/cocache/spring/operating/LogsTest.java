package io.cocache.spring.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.cocache.Cache;
import io.cocache.CacheReadException;
import io.cocache.CacheWriteException;
import io.cocache.Store;
import io.cocache.codec.JacksonCodec;
import io.cocache.codec.StringCodec;
import io.cocache.harness.Await;
import io.cocache.harness.RedisServer;
import io.cocache.runtime.CoCacheFactory;
import io.cocache.spec.StoreSpec;
import io.cocache.spring.Contexts;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.json.JsonMapper;

/** Everything that CoCache logs at any level, and what its libraries log from INFO up, with the stack traces. */
class LogsTest {
    private static final Logger ROOT = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private static final Logger OURS = (Logger) LoggerFactory.getLogger("io.cocache");

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    private final Level levelBefore = OURS.getLevel();
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            if (event.getLoggerName().startsWith(OURS.getName())
                    || event.getLevel().isGreaterOrEqual(Level.INFO)) {
                lines.add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
            }
        }
    };

    @BeforeEach
    void record() {
        OURS.setLevel(Level.TRACE);
        recorder.start();
        ROOT.addAppender(recorder);
    }

    @AfterEach
    void stopRecording() {
        ROOT.detachAppender(recorder);
        OURS.setLevel(levelBefore);
    }

    @Test
    void anOutage_logsASummaryAndItsEnd_withNoValue() {
        Contexts.onRedis(redis)
                .withPropertyValues("cocache.redis.command-timeout=20s")
                .run(context -> {
                    Cache<String, String> users = context.getBean(CoCacheFactory.class)
                            .create(Service.cache("users")
                                    .loader(key -> "s3cret")
                                    .build());
                    Store<String, String> sessions = texts(context);
                    Await.untilAsserted(() -> sessions.put("k", "s3cret"));
                    lines.clear();

                    redis.kill();
                    for (int i = 0; i < 300; i++) {
                        String key = "k" + i;
                        assertThat(users.get(key)).isEqualTo("s3cret");
                        users.invalidate(key);
                        assertThatThrownBy(() -> sessions.get(key)).isInstanceOf(CacheReadException.class);
                        assertThatThrownBy(() -> sessions.put(key, "s3cret")).isInstanceOf(CacheWriteException.class);
                    }
                    redis.restart();

                    Await.untilAsserted(() -> assertThat(String.join("\n", lines))
                            .contains(
                                    "cannot be used",
                                    "a request to Redis failed",
                                    "can be used again",
                                    "arrive again"));
                    assertThat(lines).hasSizeLessThan(20).noneMatch(line -> line.contains("s3cret"));
                });
    }

    record Session(int userId) {}

    @Test
    void contentThatCannotBeDecoded_isLoggedOnce_withoutTheValueThatTheCodecQuotes() {
        Contexts.onRedis(redis)
                .withPropertyValues("cocache.redis.command-timeout=20s")
                .run(context -> {
                    texts(context).put("k", "{\"userId\":\"s3cret\"}");
                    Store<String, Session> typed = context.getBean(CoCacheFactory.class)
                            .create(StoreSpec.<String, Session>builder("typed")
                                    .codec(JacksonCodec.of(JsonMapper.shared(), Session.class))
                                    .build());

                    for (int i = 0; i < 20; i++) {
                        redis.call("COPY", "cocache:sessions:k", "cocache:typed:" + i);
                        typed.lookup(String.valueOf(i));
                    }

                    assertThat(lines)
                            .filteredOn(line -> line.contains("cannot decode"))
                            .hasSize(1);
                    assertThat(lines).noneMatch(line -> line.contains("s3cret"));
                });
    }

    private static Store<String, String> texts(ApplicationContext context) {
        return context.getBean(CoCacheFactory.class)
                .create(StoreSpec.<String, String>builder("sessions")
                        .codec(StringCodec.INSTANCE)
                        .build());
    }
}
