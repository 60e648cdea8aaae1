package io.cocache;

import org.jspecify.annotations.Nullable;

/**
 * The source gave no answer, and nothing was cached. The cause is the loader's checked exception; an
 * unchecked one reaches the caller unwrapped.
 */
public class SourceLoadException extends CacheException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure with the loader's exception, if there is one. */
    public SourceLoadException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
