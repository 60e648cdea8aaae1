package io.cocache.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.AsyncCache;
import io.cocache.backend.memory.InMemoryBackend;
import io.cocache.codec.StringCodec;
import io.cocache.spec.CacheSpec;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AsyncExampleTest {
    @AutoClose
    private final InMemoryBackend backend = new InMemoryBackend();

    @AutoClose
    private final CacheRuntime runtime = CacheRuntime.builder().backend(backend).build();

    private final CompletableFuture<String> reply = new CompletableFuture<>();

    @Test
    void aReadReturnsBeforeItsSourceHasAnswered() {
        CacheSpec<Long, String> spec = CacheSpec.<Long, String>builder("names")
                .codec(StringCodec.INSTANCE)
                .asyncLoader(id -> fetchName(id))
                .build();
        AsyncCache<Long, String> names = runtime.create(spec).async();

        CompletableFuture<String> greeting = names.get(42L).thenApply(name -> "Hello, " + name);

        assertThat(greeting).isNotDone();
        reply.complete("user ");
        assertThat(greeting.join()).isEqualTo("Hello, user 42");
    }

    private CompletableFuture<String> fetchName(long id) {
        return reply.thenApply(start -> start + id);
    }
}
