package io.cocache.spec;

/** Whether a value that is loaded inside a Spring transaction is cached. */
public enum FillInTransactionMode {
    /** What a read-write transaction loads stays its own until it commits. This is the default. */
    AFTER_COMMIT,
    /** No transaction's load is cached. Choose it if long transactions read from old snapshots. */
    NEVER
}
