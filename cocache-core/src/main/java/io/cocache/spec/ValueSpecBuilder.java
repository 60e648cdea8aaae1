package io.cocache.spec;

import static java.util.Objects.requireNonNullElse;

import io.cocache.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * What the types that keep one value under each key have in common: all but {@code SetStore}.
 *
 * @param <K> the key type
 * @param <V> the value type
 * @param <B> the builder's own type
 */
public abstract sealed class ValueSpecBuilder<K, V, B extends ValueSpecBuilder<K, V, B>> extends SpecBuilder<K, V, B>
        permits CacheSpec.Builder, VersionedCacheSpec.Builder, StoreSpec.Builder, VersionedStoreSpec.Builder {
    private @Nullable Codec<V> codec;
    private @Nullable TtlFunction<K, V> ttlOf;

    ValueSpecBuilder(String name, CachePolicy defaults) {
        super(name, defaults);
    }

    ValueSpecBuilder(ValueSpecBuilder<K, V, B> original) {
        super(original);
        codec = original.codec;
        ttlOf = original.ttlOf;
    }

    /** Sets how values become bytes. Required. */
    public B codec(Codec<V> codec) {
        this.codec = given(codec, "codec");
        return self();
    }

    /** Returns the codec, once it is set. */
    public @Nullable Codec<V> codec() {
        return codec;
    }

    /** Sets the function that gives each value its own lifetime. By default there is none. */
    public B ttlOf(@Nullable TtlFunction<K, V> ttlOf) {
        this.ttlOf = ttlOf;
        return self();
    }

    /** Returns the lifetime function, if there is one. */
    public @Nullable TtlFunction<K, V> ttlOf() {
        return ttlOf;
    }

    final void checkCodec() {
        check(
                codec != null,
                "it has no codec. Set one, such as JacksonCodec.of(mapper, type) or StringCodec.INSTANCE.");
    }

    final B assignUnknownRead(UnknownReadMode mode) {
        fields().assign(PolicyField.UNKNOWN_READ, given(mode, "unknownRead"));
        return self();
    }

    final UnknownReadMode currentUnknownRead() {
        return requireNonNullElse((UnknownReadMode) fields().get(PolicyField.UNKNOWN_READ), UnknownReadMode.THROW);
    }
}
