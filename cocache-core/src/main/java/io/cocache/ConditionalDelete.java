package io.cocache;

import org.jspecify.annotations.Nullable;

/** The outcome of {@link Store#deleteIfMatch}. */
public sealed interface ConditionalDelete {
    /** The value was deleted and the key announced. */
    record Deleted() implements ConditionalDelete {}

    /** Nothing changed: the value in Redis has the digest {@code current}, {@code null} for none. */
    record Conflict(@Nullable Digest current) implements ConditionalDelete {}
}
