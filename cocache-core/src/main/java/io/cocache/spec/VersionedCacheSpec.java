package io.cocache.spec;

import io.cocache.AsyncCacheLoader;
import io.cocache.CacheLoader;
import io.cocache.Versioned;
import org.jspecify.annotations.Nullable;

/**
 * Declares a {@link io.cocache.VersionedCache}. It needs a codec and exactly one versioned loader.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public final class VersionedCacheSpec<K, V> implements Spec<K, V> {
    private final Builder<K, V> declared;

    private VersionedCacheSpec(Builder<K, V> declared) {
        this.declared = declared;
    }

    /** Starts a declaration from {@link DefaultPolicies#VERSIONED_CACHE}. The name must be unique in its runtime. */
    public static <K, V> Builder<K, V> builder(String name) {
        return new Builder<>(name);
    }

    @Override
    public String name() {
        return declared.name();
    }

    @Override
    public Builder<K, V> toBuilder() {
        return new Builder<>(declared);
    }

    @Override
    public String toString() {
        return "VersionedCacheSpec[" + name() + "]";
    }

    /**
     * Builds a {@link VersionedCacheSpec}. Not thread-safe.
     *
     * @param <K> the key type
     * @param <V> the value type
     */
    public static final class Builder<K, V> extends ValueSpecBuilder<K, V, Builder<K, V>> {
        private @Nullable CacheLoader<K, Versioned<V>> versionedLoader;
        private @Nullable AsyncCacheLoader<K, Versioned<V>> versionedAsyncLoader;

        private Builder(String name) {
            super(name, DefaultPolicies.VERSIONED_CACHE);
        }

        private Builder(Builder<K, V> original) {
            super(original);
            versionedLoader = original.versionedLoader;
            versionedAsyncLoader = original.versionedAsyncLoader;
        }

        /**
         * Makes a blocking loader the source. It returns the value with its version, a version without a value for a
         * deleted key, or {@code null} for a key that never existed.
         */
        public Builder<K, V> versionedLoader(CacheLoader<K, Versioned<V>> versionedLoader) {
            this.versionedLoader = given(versionedLoader, "versionedLoader");
            return this;
        }

        /** Returns the blocking loader, if there is one. */
        public @Nullable CacheLoader<K, Versioned<V>> versionedLoader() {
            return versionedLoader;
        }

        /** Makes an asynchronous loader the source. It answers as a {@link #versionedLoader(CacheLoader)} does. */
        public Builder<K, V> versionedAsyncLoader(AsyncCacheLoader<K, Versioned<V>> versionedAsyncLoader) {
            this.versionedAsyncLoader = given(versionedAsyncLoader, "versionedAsyncLoader");
            return this;
        }

        /** Returns the asynchronous loader, if there is one. */
        public @Nullable AsyncCacheLoader<K, Versioned<V>> versionedAsyncLoader() {
            return versionedAsyncLoader;
        }

        @Override
        public VersionedCacheSpec<K, V> build() {
            checkCodec();
            check(
                    versionedLoader != null || versionedAsyncLoader != null,
                    "it has no source. Set versionedLoader or versionedAsyncLoader.");
            check(
                    versionedLoader == null || versionedAsyncLoader == null,
                    "it has more than one source. Keep one of versionedLoader and versionedAsyncLoader.");
            return new VersionedCacheSpec<>(new Builder<>(this));
        }
    }
}
