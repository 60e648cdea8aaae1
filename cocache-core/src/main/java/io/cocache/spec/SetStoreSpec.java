package io.cocache.spec;

import io.cocache.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Declares a {@link io.cocache.SetStore}. It needs a codec for its elements, and has no loader.
 *
 * @param <K> the key type
 * @param <E> the element type
 */
public final class SetStoreSpec<K, E> implements Spec<K, E> {
    private final Builder<K, E> declared;

    private SetStoreSpec(Builder<K, E> declared) {
        this.declared = declared;
    }

    /** Starts a declaration from {@link DefaultPolicies#SET_STORE}. The name must be unique in its runtime. */
    public static <K, E> Builder<K, E> builder(String name) {
        return new Builder<>(name);
    }

    @Override
    public String name() {
        return declared.name();
    }

    @Override
    public Builder<K, E> toBuilder() {
        return new Builder<>(declared);
    }

    @Override
    public String toString() {
        return "SetStoreSpec[" + name() + "]";
    }

    /**
     * Builds a {@link SetStoreSpec}. Not thread-safe.
     *
     * @param <K> the key type
     * @param <E> the element type
     */
    public static final class Builder<K, E> extends SpecBuilder<K, E, Builder<K, E>> {
        private @Nullable Codec<E> elementCodec;

        private Builder(String name) {
            super(name, DefaultPolicies.SET_STORE);
        }

        private Builder(Builder<K, E> original) {
            super(original);
            elementCodec = original.elementCodec;
        }

        /** Sets how one element becomes bytes. Equal elements must give equal bytes. Required. */
        public Builder<K, E> elementCodec(Codec<E> elementCodec) {
            this.elementCodec = given(elementCodec, "elementCodec");
            return this;
        }

        /** Returns the element codec, once it is set. */
        public @Nullable Codec<E> elementCodec() {
            return elementCodec;
        }

        @Override
        public SetStoreSpec<K, E> build() {
            check(elementCodec != null, "it has no elementCodec. Set one, such as StringCodec.INSTANCE.");
            return new SetStoreSpec<>(new Builder<>(this));
        }
    }
}
