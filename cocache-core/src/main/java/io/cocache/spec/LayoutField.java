package io.cocache.spec;

/** What decides where a cache's entries lie in Redis and which bytes they hold. A library can {@linkplain Locks lock} each. */
public enum LayoutField {
    /** The start of every storage key. */
    KEY_PREFIX,
    /** The middle of every storage key. */
    NAMESPACE,
    /** How a key becomes the end of its storage key. */
    KEY_ENCODER,
    /** How values, or a set's elements, become bytes. */
    CODEC
}
