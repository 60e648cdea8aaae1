package io.cocache.spring;

import io.cocache.spring.internal.declare.EnabledCachesRegistrar;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;

/**
 * Lists the interfaces that become cache beans. It may stand on any number of configuration classes; an interface that
 * is listed twice is one cache. Spec beans, the {@code CoCacheFactory} bean and Spring Cache work without it.
 *
 * <p>The beans come from {@link CoCacheAutoConfiguration}, so a test slice that leaves it out has none of them.
 */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Import(EnabledCachesRegistrar.class)
public @interface EnableCoCache {
    /**
     * Interfaces that each extend exactly one of the five types of cache, with concrete type arguments. One without
     * {@link CoCache} has all the defaults.
     */
    Class<?>[] caches() default {};
}
