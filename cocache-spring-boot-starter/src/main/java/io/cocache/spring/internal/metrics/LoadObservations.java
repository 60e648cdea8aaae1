package io.cocache.spring.internal.metrics;

import io.cocache.internal.call.Futures;
import io.cocache.internal.load.LoadObserver;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Observes each load until its result is there. The loader is called in the scope, so what it does nests under it. */
final class LoadObservations implements LoadObserver {
    private final ObservationRegistry registry;

    LoadObservations(ObservationRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Object observe(String cacheName, Supplier<CompletableFuture<?>> load) {
        Observation observation = Observation.createNotStarted("cocache.load", registry)
                .contextualName("load " + cacheName)
                .lowCardinalityKeyValue("cache", cacheName)
                .start();
        return observation.scoped(load).whenComplete((unused, failure) -> {
            if (failure != null) {
                observation.error(Futures.unwrap(failure));
            }
            observation.stop();
        });
    }
}
