package io.cocache.internal;

/** A codec that expands what it reads, and so must be told {@code max-value-size}. */
public interface BoundedCodec<V> {
    /** Returns this codec, refusing values whose expanded form exceeds {@code maxBytes}. */
    BoundedCodec<V> boundedBy(long maxBytes);
}
