package io.cocache;

/** A listener's subscription. */
public interface Registration extends AutoCloseable {
    /** Ends the subscription; a call already under way may finish. Closing again does nothing. */
    @Override
    void close();
}
