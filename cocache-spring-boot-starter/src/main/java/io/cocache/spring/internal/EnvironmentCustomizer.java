package io.cocache.spring.internal;

import io.cocache.internal.engine.Environment;

/** A bean that gives the engine something more, such as transactions, before the runtime is built. */
@FunctionalInterface
public interface EnvironmentCustomizer {
    void customize(Environment environment);
}
