package io.cocache;

/** The outcome of writing a versioned value or tombstone. */
public sealed interface VersionedPut {
    /** The version was the newest, and was written and announced. */
    record Written() implements VersionedPut {}

    /** Nothing changed: Redis holds the version {@code current}, which is equal or greater. */
    record Stale(long current) implements VersionedPut {}
}
