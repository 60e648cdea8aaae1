package io.cocache.backend.memory;

import io.cocache.backend.CoherenceBackend;
import io.cocache.internal.memory.MemoryPort;
import io.cocache.internal.port.PortOptions;

/**
 * A backend in this process's memory, for tests and for running without Redis. It behaves like a Redis that never
 * fails, and runtimes that share one act as a fleet. Other processes see nothing of it, it has no size limit, and what
 * it holds, stores included, ends with the process.
 */
public final class InMemoryBackend extends CoherenceBackend {
    /** Creates an empty backend. */
    public InMemoryBackend() {
        super(MemoryPort.create(PortOptions.DEFAULTS));
    }
}
