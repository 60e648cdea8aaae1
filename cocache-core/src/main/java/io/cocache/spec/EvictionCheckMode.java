package io.cocache.spec;

/**
 * What happens when a store with a finite {@code ttl} is created on a Redis whose {@code maxmemory-policy} is {@code
 * volatile-*}, which may evict its keys early. An {@code allkeys-*} policy fails creation in every mode.
 */
public enum EvictionCheckMode {
    /** The store is created, with a warning. This is the default. */
    WARN,
    /** Creation fails. */
    FAIL,
    /** The store is created, and nothing is logged. */
    OFF
}
