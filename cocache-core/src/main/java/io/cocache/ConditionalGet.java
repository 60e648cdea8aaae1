package io.cocache;

/**
 * What {@link Store#getIfChanged} found in Redis.
 *
 * @param <V> the value type
 */
public sealed interface ConditionalGet<V> {
    /** Redis holds this value, whose digest was checked and differs from the known one. */
    record Present<V>(V value, Digest digest) implements ConditionalGet<V> {}

    /** Redis holds no value. */
    record Absent<V>() implements ConditionalGet<V> {}

    /** The value still has the known digest, and was not transferred. */
    record Unchanged<V>() implements ConditionalGet<V> {}
}
