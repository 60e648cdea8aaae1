package io.cocache;

/** Tells a {@linkplain ReadableCache#onInvalidation listener} what may have changed. */
public sealed interface Invalidation {
    /** One key may have changed; it is given as {@link ReadableCache#encodeKey} gives it. */
    record Key(String encodedKey) implements Invalidation {}

    /** Any key may have changed: the cache was cleared, or announcements may have been missed. */
    record All() implements Invalidation {}
}
