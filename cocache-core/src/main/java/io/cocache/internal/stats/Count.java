package io.cocache.internal.stats;

/** What is counted for each cache. Reads that share a flight count once. */
public enum Count {
    LOCAL_HITS("hits.local"),
    REMOTE_HITS("hits.remote"),
    MISSES("misses"),
    LOADS("loads"),
    LOAD_FAILURES("load.failures"),
    FILL_REJECTIONS("fill.rejections"),
    UNKNOWN_READS("reads.unknown"),
    REMOTE_FAILURES("remote.failures"),
    WRITE_FAILURES("write.failures"),
    CONFLICTS("conditional.conflicts"),
    TYPE_MISMATCHES("type.mismatch"),
    DECODE_FAILURES("decode.failures"),
    STALE_SERVED("stale.served"),
    RESETS("resets");

    private final String key;

    Count(String key) {
        this.key = key;
    }

    /** The name that operators see. It is kept for good. */
    public String key() {
        return key;
    }
}
