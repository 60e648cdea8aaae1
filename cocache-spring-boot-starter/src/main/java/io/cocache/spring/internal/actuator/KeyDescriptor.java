package io.cocache.spring.internal.actuator;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.cocache.internal.engine.Inspection;
import io.cocache.internal.engine.Managed;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** What the endpoint says of a key. The names of the components are those of the JSON, and are kept for good. */
record KeyDescriptor(String cache, String key, String storageKey, Level local, Level remote)
        implements OperationResponseBody {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Level(
            Inspection.Holds holds,
            @Nullable Instant expiresAt,
            @Nullable Long version,
            @Nullable Object value) {

        static Level of(Inspection.Level level) {
            Object value = level.value();
            return new Level(level.holds(), level.expiresAt(), level.version(), value == null ? null : shown(value));
        }

        /** A value with a codec of its own need not be one that Jackson can write. */
        private static Object shown(Object value) {
            try {
                return JsonMapper.shared().convertValue(value, Object.class);
            } catch (JacksonException notJson) {
                return value.toString();
            }
        }
    }

    static KeyDescriptor of(Managed cache, String key, boolean withValues) {
        Inspection inspection = cache.inspect(key, withValues);
        return new KeyDescriptor(
                cache.definition().name(),
                key,
                cache.space().storageKey(key),
                Level.of(inspection.local()),
                Level.of(inspection.remote()));
    }
}
