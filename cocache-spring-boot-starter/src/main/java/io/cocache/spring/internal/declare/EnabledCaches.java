package io.cocache.spring.internal.declare;

import static java.util.Objects.requireNonNull;

import io.cocache.spring.EnableCoCache;
import java.util.Arrays;
import java.util.List;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * What one {@link EnableCoCache} lists, kept in a bean definition because those are all that remains of configuration
 * classes after ahead-of-time processing.
 */
public record EnabledCaches(String[] interfaceNames) {

    /** Every listed interface, once. No bean is created. */
    static List<Class<?>> in(ConfigurableListableBeanFactory beans) {
        return Arrays.stream(beans.getBeanNamesForType(EnabledCaches.class, false, false))
                .flatMap(name -> Arrays.stream(namesIn(beans.getBeanDefinition(name))))
                .distinct()
                .<Class<?>>map(name -> ClassUtils.resolveClassName(name, beans.getBeanClassLoader()))
                .toList();
    }

    private static String[] namesIn(BeanDefinition definition) {
        return (String[]) requireNonNull(
                requireNonNull(definition.getConstructorArgumentValues().getIndexedArgumentValue(0, null))
                        .getValue());
    }

    /** Records the annotation of the class that imports it. */
    public static final class Registrar implements ImportBeanDefinitionRegistrar {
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
}
