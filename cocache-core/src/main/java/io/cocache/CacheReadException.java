package io.cocache;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A read has no answer: Redis failed or timed out, or the key holds content that cannot be read.
 * Nothing was cached or changed for those keys, and the next read asks Redis again.
 */
public class CacheReadException extends CacheException {
    private static final long serialVersionUID = 1L;

    // Keys and values need not be serializable, so a deserialized exception has neither.
    private final transient @Nullable Set<?> unknownKeys;
    private final transient @Nullable Map<?, ?> partialResult;

    /** Creates a failure that keeps a copy of both collections, in their order. */
    public CacheReadException(String message, @Nullable Throwable cause, Set<?> unknownKeys, Map<?, ?> partialResult) {
        super(message, cause);
        this.unknownKeys = Collections.unmodifiableSet(new LinkedHashSet<>(unknownKeys));
        this.partialResult = Collections.unmodifiableMap(new LinkedHashMap<>(partialResult));
    }

    /** Returns the keys that have no answer, as the caller gave them. */
    public Set<?> unknownKeys() {
        return unknownKeys == null ? Set.of() : unknownKeys;
    }

    /** Returns the values that a batch did find; a key in neither collection is absent. */
    public Map<?, ?> partialResult() {
        return partialResult == null ? Map.of() : partialResult;
    }
}
