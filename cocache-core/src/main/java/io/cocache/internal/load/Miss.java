package io.cocache.internal.load;

import io.cocache.internal.key.Key;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Copy;
import io.cocache.internal.local.Flight;
import io.cocache.internal.port.Write;
import java.util.ArrayList;
import java.util.List;

/** One key on its way through the load path. Its call's steps use it one after another, so it needs no lock. */
public final class Miss<K, V> {
    final Key<K> key;
    final Flight<V> flight;

    /** What Redis was last seen to hold. It is a copy only for a refresh. */
    Answer<V> found;

    /** The write id of the entry that the load is to replace, or 0. */
    long replacing;

    /** The fence to fill under, or 0 if the result cannot go to Redis. */
    long fence;

    /** The lease that this miss holds, or 0. */
    long lease;

    public Miss(Key<K> key, Flight<V> flight, Answer<V> found) {
        this.key = key;
        this.flight = flight;
        this.found = found;
        this.replacing = found instanceof Answer.Unreadable<V> unreadable ? unreadable.writeId() : 0;
    }

    void sees(Answer<V> content) {
        found = content;
        replacing = content instanceof Answer.Unreadable<V> unreadable ? unreadable.writeId() : 0;
        fence = 0;
    }

    boolean wantsFence() {
        return found instanceof Answer.Vacant
                || found instanceof Copy
                || (found instanceof Answer.Unreadable<V> unreadable && unreadable.remedy() == Answer.Remedy.RELOAD);
    }

    boolean isWithoutRedis() {
        return found instanceof Answer.Unanswered || found instanceof Answer.Bypassed;
    }

    boolean isOpen() {
        return !flight.answer().isDone();
    }

    static List<Write> releases(List<? extends Miss<?, ?>> misses) {
        List<Write> releases = new ArrayList<>();
        for (Miss<?, ?> miss : misses) {
            if (miss.lease != 0) {
                releases.add(new Write.Release(miss.key.encoded(), miss.fence, miss.lease));
            }
        }
        return releases;
    }
}
