package io.cocache.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sizes the local level of an interface that {@link EnableCoCache} lists. Like {@link CoCache}, it counts only on that
 * interface itself, and leaves to the other layers what is {@link CoCache#UNSET}.
 */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface CaffeineCache {
    /** The most local copies on each instance. By default 10,000. */
    long maximumSize() default CoCache.UNSET;

    /** The entries that the table has room for at first. By default Caffeine decides. */
    int initialCapacity() default CoCache.UNSET;

    /**
     * The seconds after which an unread copy is dropped; {@link CoCache#FOREVER} turns that off, as it is by default. It
     * frees memory sooner and makes every hit dearer. No promise depends on it.
     */
    long expireAfterAccess() default CoCache.UNSET;
}
