package io.cocache.spec;

/**
 * Turns a key into the last part of its storage key, in place of {@code toString()}. Keys with equal encodings are one
 * entry, so different keys must give different text, and equal keys the same text in every process. It may run on
 * every read, local hits included, and must be thread-safe.
 *
 * @param <K> the key type
 */
@FunctionalInterface
public interface KeyEncoder<K> {
    /** Returns the encoded key, which must not be empty. */
    String encode(K key);
}
