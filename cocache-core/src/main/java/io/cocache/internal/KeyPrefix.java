package io.cocache.internal;

/** The start of every storage key. */
public final class KeyPrefix {
    /** Holds unless the declaration or the configuration gives another. */
    public static final String DEFAULT = "cocache:";

    private KeyPrefix() {}
}
