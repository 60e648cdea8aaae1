package io.cocache.runtime;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one key holds at one moment.
 *
 * @param local this instance's copy, if it may be served
 * @param remote Redis
 */
public record KeyState(Level local, Level remote) {
    /**
     * One level's state.
     *
     * @param holds the kind of content
     * @param expiresAt null if it never expires, or if that is not known
     * @param version null unless the content has one
     */
    public record Level(
            Holds holds,
            @Nullable Instant expiresAt,
            @Nullable Long version) {}

    /** A kind of content. Later versions may add kinds. */
    public enum Holds {
        /** The level knows nothing of the key. */
        NOTHING,
        /** A value; locally, a set too. */
        VALUE,
        /** The knowledge that there is no value: a negative entry, or a local copy of any absent answer. */
        ABSENT,
        /** A load is under way, or was. */
        FENCE,
        /** The value was deleted at a version. */
        TOMBSTONE,
        /** The value was dropped and its version kept. */
        EVICTED,
        /** A set. */
        SET,
        /** Something that a later version of CoCache wrote. */
        NEWER_FORMAT,
        /** Something that CoCache did not write. */
        FOREIGN,
        /** Redis did not answer. */
        UNKNOWN
    }
}
