package io.cocache;

/** An asynchronous load, or a wait for another caller's load, outlasted {@code load-timeout}. */
public class SourceLoadTimeoutException extends SourceLoadException {
    private static final long serialVersionUID = 1L;

    /** Creates the failure. */
    public SourceLoadTimeoutException(String message) {
        super(message, null);
    }
}
