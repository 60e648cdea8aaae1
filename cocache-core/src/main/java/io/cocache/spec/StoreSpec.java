package io.cocache.spec;

/**
 * Declares a {@link io.cocache.Store}. It needs a codec, and has no loader.
 *
 * @param <K> the key type
 * @param <V> the value type
 */
public final class StoreSpec<K, V> implements Spec<K, V> {
    private final Builder<K, V> declared;

    private StoreSpec(Builder<K, V> declared) {
        this.declared = declared;
    }

    /** Starts a declaration from {@link DefaultPolicies#STORE}. The name must be unique in its runtime. */
    public static <K, V> Builder<K, V> builder(String name) {
        return new Builder<>(name);
    }

    @Override
    public String name() {
        return declared.name();
    }

    @Override
    public Builder<K, V> toBuilder() {
        return new Builder<>(declared);
    }

    @Override
    public String toString() {
        return "StoreSpec[" + name() + "]";
    }

    /**
     * Builds a {@link StoreSpec}. Not thread-safe.
     *
     * @param <K> the key type
     * @param <V> the value type
     */
    public static final class Builder<K, V> extends ValueSpecBuilder<K, V, Builder<K, V>> {

        private Builder(String name) {
            super(name, DefaultPolicies.STORE);
        }

        private Builder(Builder<K, V> original) {
            super(original);
        }

        /** Sets what a read without a loader gives when Redis fails. By default it throws. */
        public Builder<K, V> unknownRead(UnknownReadMode unknownRead) {
            return assignUnknownRead(unknownRead);
        }

        /** Returns what a read without a loader gives when Redis fails. */
        public UnknownReadMode unknownRead() {
            return currentUnknownRead();
        }

        @Override
        public StoreSpec<K, V> build() {
            checkCodec();
            return new StoreSpec<>(new Builder<>(this));
        }
    }
}
