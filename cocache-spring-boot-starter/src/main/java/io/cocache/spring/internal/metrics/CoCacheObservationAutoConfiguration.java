package io.cocache.spring.internal.metrics;

import io.cocache.spring.internal.EnabledCondition;
import io.cocache.spring.internal.EnvironmentCustomizer;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Observes loads where the application has an {@link ObservationRegistry}, whose API comes with Spring itself. */
@AutoConfiguration
@Conditional(EnabledCondition.class)
public final class CoCacheObservationAutoConfiguration {
    @Bean
    EnvironmentCustomizer cocacheLoadObservations(ObjectProvider<ObservationRegistry> registries) {
        return environment -> registries.ifUnique(registry -> environment.loadObserver(new LoadObservations(registry)));
    }
}
