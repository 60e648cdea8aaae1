package io.cocache.redis.internal;

/** Remembers whether the batch reads of one cache have lately missed keys, and so whether the next one is likely to. */
final class Gaps {
    private static final int BATCHES_REMEMBERED = 16;

    private int batchesToGo = BATCHES_REMEMBERED; // a cache may start empty

    boolean areLikely() {
        return batchesToGo > 0;
    }

    void note(boolean batchHadGaps) {
        batchesToGo = batchHadGaps ? BATCHES_REMEMBERED : Math.max(0, batchesToGo - 1);
    }
}
