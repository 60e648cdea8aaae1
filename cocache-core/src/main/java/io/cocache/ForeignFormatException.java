package io.cocache;

/**
 * A key holds content that this cache must not interpret: another program, another cache type or a
 * newer version of CoCache wrote it. The content was left as it is.
 */
public class ForeignFormatException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /** Creates the failure. */
    public ForeignFormatException(String message) {
        super(message);
    }
}
