package io.cocache.spring.internal;

import io.cocache.ReadableCache;
import io.cocache.backend.CoherenceBackend;
import io.cocache.internal.DeclarationException;
import io.cocache.internal.Handles;
import io.cocache.internal.policy.Configuration;
import io.cocache.internal.policy.Layers;
import io.cocache.internal.policy.Option;
import io.cocache.runtime.CacheRuntime;
import io.cocache.runtime.CoCacheFactory;
import io.cocache.spec.CacheSpecCustomizer;
import io.cocache.spring.internal.connect.Backends;
import io.cocache.spring.internal.declare.CacheBeanRegistrar;
import io.cocache.spring.internal.declare.EnabledCaches;
import io.cocache.spring.internal.declare.LoaderBeans;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;

/** The starter's own beans. */
@org.springframework.context.annotation.Configuration(proxyBeanMethods = false)
public class RuntimeConfiguration {
    @Bean(Shutdown.BEAN_NAME)
    static Shutdown cocacheShutdown() {
        return new Shutdown();
    }

    @Bean
    static CacheBeanRegistrar cocacheBeanRegistrar() {
        return new CacheBeanRegistrar();
    }

    /** A cache that cannot work fails start-up, also where beans are lazy. */
    @Bean
    static LazyInitializationExcludeFilter cocacheEagerCaches() {
        return LazyInitializationExcludeFilter.forBeanTypes(ReadableCache.class);
    }

    @Bean
    Configuration cocacheConfiguration(ConfigurableEnvironment environment) {
        return Configuration.of(CoCacheProperties.in(environment));
    }

    @Bean(name = Shutdown.BACKEND_BEAN_NAME, destroyMethod = "")
    @ConditionalOnMissingBean({CoherenceBackend.class, CacheRuntime.class})
    CoherenceBackend cocacheBackend(Configuration configuration, BeanFactory beans, Shutdown shutdown) {
        CoherenceBackend backend = Backends.create(configuration, beans);
        shutdown.add(backend::close);
        return backend;
    }

    @Bean(destroyMethod = "")
    @ConditionalOnMissingBean
    CacheRuntime cocacheRuntime(
            CoherenceBackend backend,
            Configuration configuration,
            ObjectProvider<EnvironmentCustomizer> customizers,
            BeanFactory beans,
            Shutdown shutdown) {
        CacheRuntime.Builder builder = CacheRuntime.builder().backend(backend);
        configuration.get(Option.LOCAL_HITS).ifPresent(builder::countLocalHits);
        configuration.get(Option.EXECUTOR).ifPresent(name -> builder.executor(executor(name, beans)));
        customizers.orderedStream().forEach(customizer -> customizer.customize(Handles.open(builder)));
        CacheRuntime runtime = builder.build();
        shutdown.add(runtime::close);
        return runtime;
    }

    @Bean
    CoCacheFactory cocacheFactory(
            CacheRuntime runtime, Configuration configuration, ObjectProvider<CacheSpecCustomizer> customizers) {
        return new CoCacheFactory(
                runtime,
                new Layers(configuration, () -> customizers.orderedStream().toList()));
    }

    @Bean
    LoaderBeans cocacheLoaderBeans(ConfigurableListableBeanFactory beans) {
        return new LoaderBeans(beans);
    }

    @Bean
    CacheNameCheck cocacheNameCheck(
            CacheRuntime runtime, Configuration configuration, ConfigurableListableBeanFactory beans) {
        return new CacheNameCheck(Handles.open(runtime), configuration, EnabledCaches.cacheNames(beans));
    }

    private static Executor executor(String name, BeanFactory beans) {
        if (beans.containsBean(name) && beans.getBean(name) instanceof Executor executor) {
            return executor;
        }
        throw new DeclarationException(Option.EXECUTOR.key() + " is '" + name
                + "', and no Executor bean has that name. Name one, or remove the setting.");
    }
}
