package io.cocache.spec;

/** What a read that has a source does when Redis fails. */
public enum ReadFailureMode {
    /** It loads from the source. This is the default. */
    DEGRADE,
    /** It has no answer, which spares the source the fleet's whole load. */
    THROW
}
