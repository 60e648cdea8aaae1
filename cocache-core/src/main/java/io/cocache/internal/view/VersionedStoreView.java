package io.cocache.internal.view;

import io.cocache.AsyncVersionedStore;
import io.cocache.VersionedPut;
import io.cocache.VersionedStore;
import io.cocache.internal.operation.VersionedWrites;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A {@link VersionedStore} and its asynchronous view. */
public final class VersionedStoreView<K, V> extends VersionedView<K, V> implements VersionedStore<K, V> {
    private final AsyncVersionedStore<K, V> async;

    public VersionedStoreView(Reading<K, V> reading, VersionedWrites<K, V> writes) {
        super(reading, writes);
        this.async = new Async<>(reading, writes);
    }

    @Override
    public VersionedPut deleteIfNewer(K key, long version) {
        return calls.awaitWrite(on -> writes.bury(key, version, null, on));
    }

    @Override
    public VersionedPut deleteIfNewer(K key, long version, Duration ttl) {
        return calls.awaitWrite(on -> writes.bury(key, version, given(ttl), on));
    }

    @Override
    public AsyncVersionedStore<K, V> async() {
        return async;
    }

    private static final class Async<K, V> extends AsyncVersionedView<K, V> implements AsyncVersionedStore<K, V> {
        Async(Reading<K, V> reading, VersionedWrites<K, V> writes) {
            super(reading, writes);
        }

        @Override
        public CompletableFuture<VersionedPut> deleteIfNewer(K key, long version) {
            return calls.async(on -> writes.bury(key, version, null, on));
        }

        @Override
        public CompletableFuture<VersionedPut> deleteIfNewer(K key, long version, Duration ttl) {
            return calls.async(on -> writes.bury(key, version, given(ttl), on));
        }
    }
}
