package io.cocache.spring.internal.transaction;

import io.cocache.Cache;
import io.cocache.internal.CacheName;
import io.cocache.internal.engine.Bridge;
import io.cocache.internal.engine.Engine;
import io.cocache.internal.engine.Managed;
import io.cocache.internal.proxy.CacheProxies;
import io.cocache.spring.TransactionalInvalidator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Objects;

/** The {@link TransactionalInvalidator} bean. */
final class DeferringInvalidator implements TransactionalInvalidator {
    private final Engine engine;
    private final TransactionTracker transactions;

    DeferringInvalidator(Engine engine, TransactionTracker transactions) {
        this.engine = engine;
        this.transactions = transactions;
    }

    @Override
    public <K> void invalidateAll(Cache<K, ?> cache, Collection<? extends K> keys) {
        CacheName name = new CacheName(Objects.requireNonNull(cache, "cache").name());
        Bridge<K, ?> bridge = bridgeOf(cache, name);
        transactions.writer().write(bridge, bridge.invalidation(new ArrayList<>(name.require(keys, "the keys"))), true);
    }

    @SuppressWarnings("unchecked") // it is the bridge of this very cache
    private <K> Bridge<K, ?> bridgeOf(Cache<K, ?> cache, CacheName name) {
        Bridge<?, ?> bridge = engine.find(name.text()).map(Managed::bridge).orElse(null);
        if (bridge == null || !bridge.cache().equals(CacheProxies.unwrap(cache))) {
            throw name.refuses("it does not belong to this application context's CacheRuntime, so it does not follow"
                    + " its transactions. Declare it as a bean, or create it with the CoCacheFactory bean.");
        }
        return (Bridge<K, ?>) bridge;
    }
}
