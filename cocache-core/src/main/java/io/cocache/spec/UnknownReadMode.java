package io.cocache.spec;

/** What a read without a loader gives when Redis fails or times out. */
public enum UnknownReadMode {
    /** {@code get} throws and {@code lookup} gives {@code Unknown}. This is the default. */
    THROW,
    /**
     * The key reads as absent, and nothing is cached. Choose it only where "absent" is a safe answer: a revocation list
     * would say "not revoked" throughout an outage. It never hides content that cannot be read.
     */
    ABSENT
}
