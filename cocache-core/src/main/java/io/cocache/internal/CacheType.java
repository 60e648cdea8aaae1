package io.cocache.internal;

import io.cocache.Cache;
import io.cocache.SetStore;
import io.cocache.Store;
import io.cocache.VersionedCache;
import io.cocache.VersionedStore;

/** The five types of cache. */
public enum CacheType {
    CACHE(Cache.class),
    VERSIONED_CACHE(VersionedCache.class),
    STORE(Store.class),
    VERSIONED_STORE(VersionedStore.class),
    SET_STORE(SetStore.class);

    private final Class<?> api;

    CacheType(Class<?> api) {
        this.api = api;
    }

    /** Whether Redis holds the only copy of the data, rather than one derived from a source. */
    public boolean onlyCopy() {
        return this != CACHE && this != VERSIONED_CACHE;
    }

    public boolean versioned() {
        return this == VERSIONED_CACHE || this == VERSIONED_STORE;
    }

    /** The name that users know, such as {@code VersionedStore}. */
    public String displayName() {
        return api.getSimpleName();
    }

    /** The interface that callers use. */
    public Class<?> api() {
        return api;
    }
}
