package io.cocache.spring.internal.cache;

import io.cocache.codec.Codec;
import io.cocache.codec.JacksonCodec;
import io.cocache.internal.DeclarationException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.ObjectMapper;

/**
 * The codec of a cache that nobody declared. Its type is that of the methods that fill the cache. Until one is known,
 * which may be never, values say their own type.
 */
final class UndeclaredCodec implements Codec<Object> {
    private final String cacheName;
    private final ObjectMapper mapper;
    private final SelfDescribingCodec untyped;
    private volatile Codec<Object> current;

    // Guarded by this.
    private @Nullable ResultShape typedBy;

    UndeclaredCodec(String cacheName, ObjectMapper mapper, SelfDescribingCodec untyped) {
        this.cacheName = cacheName;
        this.mapper = mapper;
        this.untyped = untyped;
        this.current = untyped;
    }

    /** Takes a method's type, or refuses it for differing from an earlier method's. */
    synchronized void holdResultsOf(ResultShape shape) {
        ResolvableType type = shape.value();
        if (type == null) {
            return;
        }
        if (typedBy == null) {
            current = JacksonCodec.of(mapper, type.getType());
            typedBy = shape;
        } else if (!type.toString().equals(String.valueOf(typedBy.value()))) {
            throw DeclarationException.of(
                    cacheName,
                    describe(typedBy) + ", but " + describe(shape)
                            + ". A cache holds one type: give each method a cache name of its own.");
        }
    }

    private static String describe(ResultShape shape) {
        return shape.method().getDeclaringClass().getName() + '.'
                + shape.method().getName() + " caches " + shape.value();
    }

    /** Notes that the application asks for values of this class. */
    void expect(Class<?> type) {
        untyped.trust(type);
    }

    @Override
    public byte[] encode(Object value) {
        return current.encode(value);
    }

    @Override
    public Object decode(byte[] bytes) {
        return current.decode(bytes);
    }
}
