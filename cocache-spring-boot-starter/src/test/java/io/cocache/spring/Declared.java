package io.cocache.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.cocache.runtime.CacheRuntime;
import io.cocache.spec.PolicyReport;
import io.cocache.spring.internal.declare.EnabledCaches;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.support.SpringFactoriesLoader;

/** Shorthands for tests that try many declarations. */
final class Declared {
    private Declared() {}

    static ApplicationContextRunner caches(Class<?>... interfaces) {
        return caches(Contexts.inMemory(), interfaces);
    }

    /** Does what {@link EnableCoCache} does, for interfaces that are chosen at run time. */
    static ApplicationContextRunner caches(ApplicationContextRunner runner, Class<?>... interfaces) {
        String[] names = Arrays.stream(interfaces).map(Class::getName).toArray(String[]::new);
        return runner.withInitializer(context -> ((BeanDefinitionRegistry) context)
                .registerBeanDefinition(
                        "enabledCaches",
                        BeanDefinitionBuilder.rootBeanDefinition(EnabledCaches.class)
                                .addConstructorArgValue(names)
                                .getBeanDefinition()));
    }

    static PolicyReport report(ApplicationContext context, String cache) {
        return context.getBean(CacheRuntime.class).admin(cache).orElseThrow().report();
    }

    /** Asserts that start-up fails, and returns what Boot prints in place of the stack trace. */
    static String failure(ApplicationContextRunner runner) {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        runner.run(context -> {
            assertThat(context).hasFailed();
            failure.set(context.getStartupFailure());
        });
        FailureAnalysis analysis = Analyzers.OURS.analyze(failure.get());
        if (analysis == null) {
            throw new AssertionError("The failure is left as a stack trace", failure.get());
        }
        return analysis.getDescription();
    }

    private static final class Analyzers {
        static final FailureAnalyzer OURS =
                SpringFactoriesLoader.forDefaultResourceLocation()
                        .load(FailureAnalyzer.class, (type, name, needsAContext) -> {})
                        .stream()
                        .filter(analyzer -> analyzer.getClass().getName().startsWith("io.cocache."))
                        .findFirst()
                        .orElseThrow();
    }
}
