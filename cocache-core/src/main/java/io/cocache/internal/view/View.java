package io.cocache.internal.view;

import io.cocache.Invalidation;
import io.cocache.Registration;
import io.cocache.internal.call.Calls;
import io.cocache.internal.read.ReadPath;
import io.cocache.internal.read.Results;
import java.time.Duration;
import java.util.function.Consumer;

/** The operations that never wait, and so are the same in both views. */
public abstract class View<K, V> {
    final Reading<K, V> reading;
    final ReadPath<K, V> reads;
    final Results<K, V> results;
    final Calls calls;

    View(Reading<K, V> reading) {
        this.reading = reading;
        this.reads = reading.path();
        this.results = reading.results();
        this.calls = reading.parts().calls();
    }

    public final String name() {
        return reading.parts().name().text();
    }

    public final String encodeKey(K key) {
        calls.checkOpen();
        return reading.parts().keys().of(key).encoded();
    }

    public final Registration onInvalidation(Consumer<? super Invalidation> listener) {
        return reading.invalidations().listen(listener);
    }

    /** Inside, a null lifetime means that none was given. */
    final Duration given(Duration ttl) {
        return reading.parts().name().require(ttl, "the lifetime");
    }

    @Override
    public final String toString() {
        return "CoCache[" + name() + "]";
    }
}
