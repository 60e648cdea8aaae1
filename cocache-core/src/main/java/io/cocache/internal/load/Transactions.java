package io.cocache.internal.load;

import org.jspecify.annotations.Nullable;

/** Finds the calling thread's transaction. It is asked by every blocking read that is not a plain hit. */
@FunctionalInterface
public interface Transactions {
    Transactions NONE = () -> null;

    @Nullable
    Transaction current();
}
