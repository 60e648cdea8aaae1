package io.cocache;

import org.jspecify.annotations.Nullable;

/** A write or delete was not confirmed. {@link #outcomeUnknown()} says whether it may have landed. */
public class CacheWriteException extends CacheException {
    private static final long serialVersionUID = 1L;

    private final boolean outcomeUnknown;

    /** Creates a failure of a write that may ({@code outcomeUnknown}) or cannot have landed. */
    public CacheWriteException(String message, @Nullable Throwable cause, boolean outcomeUnknown) {
        super(message, cause);
        this.outcomeUnknown = outcomeUnknown;
    }

    /**
     * Returns {@code false} if nothing changed and nothing will. Returns {@code true} if the write, or
     * part of a batch, may have taken effect; it cannot do so later than {@code command-timeout} after
     * it was sent.
     */
    public boolean outcomeUnknown() {
        return outcomeUnknown;
    }
}
