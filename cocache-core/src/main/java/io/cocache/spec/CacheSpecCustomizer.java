package io.cocache.spec;

/**
 * Changes declarations before their caches are created: after {@code cocache.defaults} and the declaration, before
 * {@code cocache.overrides} and {@code cocache.caches.[name]}. Only the method for the cache's type is called, and each
 * does nothing by default. Creation fails if a customizer changes the source of the data or anything {@linkplain Locks
 * locked}.
 */
public interface CacheSpecCustomizer {
    /** Returns whether to customize this cache; by default, every one. */
    default boolean supports(String cacheName) {
        return true;
    }

    /** Changes the declaration of a {@code Cache}. */
    default void customize(CacheSpec.Builder<?, ?> spec) {}

    /** Changes the declaration of a {@code VersionedCache}. */
    default void customize(VersionedCacheSpec.Builder<?, ?> spec) {}

    /** Changes the declaration of a {@code Store}. */
    default void customize(StoreSpec.Builder<?, ?> spec) {}

    /** Changes the declaration of a {@code VersionedStore}. */
    default void customize(VersionedStoreSpec.Builder<?, ?> spec) {}

    /** Changes the declaration of a {@code SetStore}. */
    default void customize(SetStoreSpec.Builder<?, ?> spec) {}
}
