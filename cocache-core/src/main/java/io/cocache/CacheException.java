package io.cocache;

import org.jspecify.annotations.Nullable;

/** A cache operation failed. The message names the cache and holds no cached value. */
public class CacheException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure with its cause, if there is one. */
    public CacheException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
