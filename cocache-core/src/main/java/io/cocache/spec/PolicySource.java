package io.cocache.spec;

/** Where a field's value came from. The first six are the layers, from low to high. */
public enum PolicySource {
    /** {@link DefaultPolicies}. */
    TYPE_DEFAULT,
    /** {@code cocache.defaults.*}. */
    DEFAULTS,
    /** The spec or the annotations. */
    DECLARATION,
    /** A {@link CacheSpecCustomizer}. */
    CUSTOMIZER,
    /** {@code cocache.overrides.*}, or {@code cocache.key-prefix}. */
    OVERRIDES,
    /** {@code cocache.caches.[name].*}. */
    CACHES,
    /** The declaration or the type's default, held there by a {@linkplain Locks lock}. */
    LOCKED,
    /** {@code cocache.caches.[name].*}, which lifted a lock to set it. */
    UNLOCKED
}
