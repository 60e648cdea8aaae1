package io.cocache.spring.internal.declare;

import io.cocache.internal.CacheName;
import io.cocache.internal.key.PrintedIdentities;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The text that one part of a {@code keyExpression} adds to a key. Stored keys depend on it. */
record PartText(CacheName cache) {
    String of(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value == null) {
            return "";
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        String text = value.toString();
        if (!(value instanceof Long || value instanceof Integer || value instanceof UUID)) {
            PrintedIdentities.refuse(cache, value, text);
        }
        return text;
    }
}
