package io.cocache.spec;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The parts of a declaration that a library depends on. Global configuration skips a locked field, a customizer that
 * changes it fails creation, and {@code cocache.caches.[name]} may set it only if it lists it under {@code unlock}.
 * Immutable.
 */
public final class Locks {
    private static final Locks NONE = builder().build();

    private final Set<PolicyField> fields;
    private final Set<LayoutField> layout;

    private Locks(Builder builder) {
        fields = Set.copyOf(builder.fields);
        layout = Set.copyOf(builder.layout);
    }

    /** Returns the value that locks nothing. */
    public static Locks none() {
        return NONE;
    }

    /** Returns a builder with nothing locked yet. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns whether the policy field is locked. */
    public boolean contains(PolicyField field) {
        return fields.contains(field);
    }

    /** Returns whether this part of the layout is locked. */
    public boolean contains(LayoutField field) {
        return layout.contains(field);
    }

    /** Collects locks. Not thread-safe. */
    public static final class Builder {
        private final Set<PolicyField> fields = EnumSet.noneOf(PolicyField.class);
        private final Set<LayoutField> layout = EnumSet.noneOf(LayoutField.class);

        private Builder() {}

        /** Holds each field at its declared value, or else its type's default. Locking {@code TTL} locks {@code ttlOf}. */
        public Builder lock(PolicyField... fields) {
            this.fields.addAll(List.of(fields));
            return this;
        }

        /** Holds each part of the layout as it is declared. */
        public Builder lockLayout(LayoutField... fields) {
            layout.addAll(List.of(fields));
            return this;
        }

        /** Returns the locks collected so far. */
        public Locks build() {
            return new Locks(this);
        }
    }
}
