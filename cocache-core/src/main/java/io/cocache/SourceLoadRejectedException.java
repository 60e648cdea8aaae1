package io.cocache;

/**
 * A load did not start, because {@code load-max-concurrent} others were running for the whole of
 * {@code load-acquire-timeout}.
 */
public class SourceLoadRejectedException extends SourceLoadException {
    private static final long serialVersionUID = 1L;

    /** Creates the failure. */
    public SourceLoadRejectedException(String message) {
        super(message, null);
    }
}
