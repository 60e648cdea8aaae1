package io.cocache.codec;

/**
 * Turns values into bytes and back. A codec must be thread-safe; it runs on the calling thread or the
 * runtime's executor, never on an I/O thread.
 *
 * <p>Digests and set membership compare bytes, so stores work best with a codec that gives equal
 * values equal bytes.
 *
 * @param <V> the value type
 */
public interface Codec<V> {
    /** Returns the bytes of {@code value}. If it throws, nothing is written. */
    byte[] encode(V value);

    /**
     * Returns the value, never {@code null}, or throws if {@code bytes} is not one. A cache with a
     * source then reloads the key; any other reports a failed read and keeps the bytes.
     */
    V decode(byte[] bytes);
}
