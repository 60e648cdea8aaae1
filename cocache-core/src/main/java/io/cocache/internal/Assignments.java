package io.cocache.internal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values behind a builder. It remembers which fields the builder's user assigned, because only those take part in
 * that user's layer. Not thread-safe.
 */
public final class Assignments<F> {
    private final Map<F, Object> values = new HashMap<>();
    private final Set<F> assigned = new HashSet<>();

    public @Nullable Object get(F field) {
        return values.get(field);
    }

    public Map<F, Object> values() {
        return Map.copyOf(values);
    }

    public boolean isAssigned(F field) {
        return assigned.contains(field);
    }

    public void assign(F field, @Nullable Object value) {
        inherit(field, value);
        assigned.add(field);
    }

    /** Sets a value that comes from a lower layer: it can be read, but does not count as assigned. */
    public void inherit(F field, @Nullable Object value) {
        values.compute(field, (same, old) -> value);
        assigned.remove(field);
    }

    public Assignments<F> copy() {
        Assignments<F> copy = new Assignments<>();
        copy.values.putAll(values);
        copy.assigned.addAll(assigned);
        return copy;
    }
}
