package io.cocache.spec;

/**
 * Rules out keys after a local miss, as a Bloom filter can. A key that is ruled out reads as absent, and neither Redis
 * nor the loader is asked. It must be thread-safe.
 */
@FunctionalInterface
public interface KeyFilter {
    /**
     * Returns {@code true} only if the key is certain not to exist.
     *
     * @param storageKey the whole key, {@code {keyPrefix}{namespace}:{encodedKey}}
     */
    boolean cannotExist(String storageKey);
}
