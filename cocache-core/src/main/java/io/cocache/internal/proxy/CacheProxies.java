package io.cocache.internal.proxy;

/** Sees through proxies, for code that needs more of a cache than its public operations. */
public final class CacheProxies {
    private CacheProxies() {}

    /** Returns the cache behind a proxy, or the argument if it is none. */
    public static Object unwrap(Object cache) {
        return cache instanceof Forwarding proxy ? proxy.cocacheTarget() : cache;
    }
}
