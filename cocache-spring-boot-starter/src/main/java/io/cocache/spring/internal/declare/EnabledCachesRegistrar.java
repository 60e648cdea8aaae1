package io.cocache.spring.internal.declare;

import io.cocache.spring.EnableCoCache;
import java.util.Arrays;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/** Records the {@link EnableCoCache} of the class that imports it. Javadoc 17 crashes if this is a nested class. */
public final class EnabledCachesRegistrar implements ImportBeanDefinitionRegistrar {
    @Override
    public void registerBeanDefinitions(AnnotationMetadata annotated, BeanDefinitionRegistry registry) {
        String[] names = annotated.getAnnotations().stream(EnableCoCache.class)
                .flatMap(annotation -> Arrays.stream(annotation.getClassArray("caches")))
                .map(Class::getName)
                .toArray(String[]::new);
        registry.registerBeanDefinition(
                annotated.getClassName() + ".enabledCaches",
                BeanDefinitionBuilder.rootBeanDefinition(EnabledCaches.class)
                        .addConstructorArgValue(names)
                        .setRole(BeanDefinition.ROLE_INFRASTRUCTURE)
                        .getBeanDefinition());
    }
}
