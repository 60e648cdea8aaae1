package io.cocache.spring.internal.transaction;

import io.cocache.internal.engine.Bridge;
import io.cocache.internal.engine.Bridge.Changes;
import io.cocache.internal.load.Transaction;
import io.cocache.internal.load.Transactions;
import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Knows the calling thread's transaction. This class sees none; {@link SpringTransactions} needs spring-tx to. */
public class TransactionTracker implements Transactions {
    final Endings commits = new Endings();
    final Endings rollbacks = new Endings();

    @Override
    public final @Nullable Transaction current() {
        return currentWork();
    }

    @Override
    public final BooleanSupplier watchRollbacks() {
        return rollbacks.watch();
    }

    /** Notes the circumstances in which a method is called, for changes that are made on its behalf later. */
    public final Writer writer() {
        return new Writer(currentWork(), commits.watch(), rollbacks.watch());
    }

    /** When a method begins a transaction. */
    public enum Begins {
        NEVER,
        OUTSIDE_ONE,
        ALWAYS
    }

    public Begins begins(Method method, Class<?> targetClass) {
        return Begins.NEVER;
    }

    /** Makes the changes again at the end of the next transaction that this thread begins. */
    public final void repeatInNextTransaction(Bridge<?, ?> cache, Changes changes) {
        tellNextTransaction(work -> work.defer(cache, changes));
    }

    /** Keeps the next transaction that this thread begins from filling a cache that is changed after its commit. */
    public final void changeAfterNextTransaction(String cacheName) {
        tellNextTransaction(work -> work.expectChangeOf(cacheName));
    }

    void tellNextTransaction(Consumer<DeferredWork> notice) {}

    @Nullable
    DeferredWork currentWork() {
        return null;
    }
}
