package io.cocache.spec;

/** What a {@code Cache} does when Redis does not confirm an {@code invalidate} or a {@code put}. */
public enum InvalidateFailureMode {
    /** The call returns, and an invalidation of its keys is retried until it lands. This is the default. */
    RETRY,
    /** The call throws {@link io.cocache.CacheWriteException}. */
    THROW
}
