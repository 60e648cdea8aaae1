package io.cocache.spring.internal;

import io.cocache.internal.engine.Engine;
import io.cocache.internal.policy.Configuration;
import org.springframework.context.SmartLifecycle;

/**
 * Fails start-up if {@code cocache.caches} names a cache that does not exist. As the first lifecycle bean, it runs when
 * all singletons have created their caches and no server has yet taken a request.
 */
final class CacheNameCheck implements SmartLifecycle {
    private final Engine engine;
    private final Configuration configuration;
    private volatile boolean running;

    CacheNameCheck(Engine engine, Configuration configuration) {
        this.engine = engine;
        this.configuration = configuration;
    }

    @Override
    public void start() {
        configuration.checkCacheNames(
                engine.caches().stream().map(cache -> cache.definition().name()).toList());
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
