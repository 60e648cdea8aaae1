package io.cocache.spec;

/** Whether a value that is loaded inside a Spring transaction is cached. */
public enum FillInTransactionMode {
    /** A read-write transaction's loads are cached at its commit; nobody else sees them before. This is the default. */
    AFTER_COMMIT,
    /** No transaction's load is cached. Choose it if long transactions read from old snapshots. */
    NEVER
}
