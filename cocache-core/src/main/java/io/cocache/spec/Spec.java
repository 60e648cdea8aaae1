package io.cocache.spec;

/**
 * The declaration of one cache. Immutable. Its builder checks that it is complete; its values are checked when the cache
 * is created, once every layer has had its say. Both fail with an {@link IllegalArgumentException} that names the cache.
 *
 * @param <K> the key type
 * @param <V> the value type, or a set's element type
 */
public sealed interface Spec<K, V> permits CacheSpec, VersionedCacheSpec, StoreSpec, VersionedStoreSpec, SetStoreSpec {
    /** Returns the cache's name. */
    String name();

    /** Returns a new builder that holds this declaration. */
    SpecBuilder<K, V, ?> toBuilder();
}
