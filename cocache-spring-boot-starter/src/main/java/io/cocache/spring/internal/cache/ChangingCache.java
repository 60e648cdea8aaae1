package io.cocache.spring.internal.cache;

import io.cocache.internal.engine.Bridge.Changes;
import io.cocache.spring.internal.transaction.Writer;

/** The cache of one {@code @CachePut} or {@code @CacheEvict} call. It is made before the method runs. */
final class ChangingCache extends MethodCache {
    private final Writer writer;
    private final boolean beginsTransaction;

    /**
     * @param beginsTransaction whether the method begins a transaction when it is called outside one
     */
    ChangingCache(Target target, ResultShape shape, boolean beginsTransaction) {
        super(target, shape);
        this.writer = target.transactions.writer();
        this.beginsTransaction = beginsTransaction;
    }

    @Override
    Writer writer() {
        return writer;
    }

    /** {@code beforeInvocation}: an eviction before the commit would only let another reader cache the old rows. */
    @Override
    void invalidateEarly(Changes invalidations) {
        write(invalidations);
        if (beginsTransaction && !writer.isInTransaction()) {
            target.transactions.repeatInNextTransaction(target.bridge, invalidations); // the cache advice is outside
        }
    }
}
