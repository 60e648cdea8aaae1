package io.cocache.spring.internal;

import io.cocache.backend.CoherenceBackend;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Closes the runtime and the backend after every ordinary bean. Dependencies alone would not do: a bean that reaches a
 * cache through {@code @Cacheable} or a provider has none on it. Spring destroys beans in the reverse order of their
 * creation, and creates a post-processor before the others.
 */
final class Shutdown implements BeanFactoryPostProcessor, DisposableBean {
    static final String BEAN_NAME = "cocacheShutdown";
    static final String BACKEND_BEAN_NAME = "cocacheBackend";

    private final Deque<Runnable> steps = new ConcurrentLinkedDeque<>();

    /** Steps run in the reverse order of their addition. */
    void add(Runnable step) {
        steps.push(step);
    }

    /** Spring closes a backend that the application defines, and the runtime has to go before it. */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        for (String backend : beans.getBeanNamesForType(CoherenceBackend.class, false, false)) {
            if (!backend.equals(BACKEND_BEAN_NAME)) {
                beans.registerDependentBean(backend, BEAN_NAME);
            }
        }
    }

    @Override
    public void destroy() {
        steps.forEach(Runnable::run);
    }
}
