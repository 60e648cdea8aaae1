package io.cocache;

import org.jspecify.annotations.Nullable;

/** The outcome of {@link Store#putIfMatch(Object, Digest, Object)}. */
public sealed interface ConditionalPut {
    /** The value was written and announced, and has this digest. */
    record Written(Digest digest) implements ConditionalPut {}

    /** Nothing changed: the value in Redis has the digest {@code current}, {@code null} for none. */
    record Conflict(@Nullable Digest current) implements ConditionalPut {}
}
