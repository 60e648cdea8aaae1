package io.cocache.internal.port;

/** What a backend can do beyond plain reads and writes. */
public enum Capability {
    CONDITIONAL_WRITES,
    VERSIONED_WRITES,
    SETS
}
