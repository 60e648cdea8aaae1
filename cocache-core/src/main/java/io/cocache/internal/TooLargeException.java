package io.cocache.internal;

/** A value is over {@code max-value-size}. A write refuses it; a load hands it to its caller uncached. */
public final class TooLargeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public TooLargeException(String message) {
        super(message);
    }
}
