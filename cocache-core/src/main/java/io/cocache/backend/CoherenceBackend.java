package io.cocache.backend;

import io.cocache.internal.Handle;
import io.cocache.internal.Handles;
import io.cocache.internal.port.Port;

/**
 * The level that instances share: it holds the entries and carries the invalidations. Create a {@code RedisBackend}
 * or an {@code InMemoryBackend} and pass it to a runtime. Other implementations are not supported.
 *
 * <p>A backend is thread-safe and may serve several runtimes. Whoever creates it closes it, after those runtimes.
 */
public abstract class CoherenceBackend extends Handle<Port> implements AutoCloseable {

    /**
     * For CoCache's own backends only.
     *
     * @hidden
     */
    protected CoherenceBackend(Port port) {
        super(port);
    }

    /** Releases the backend's connections and threads. Calls in progress fail. Closing twice is harmless. */
    @Override
    public final void close() {
        Handles.open(this).close();
    }
}
