package io.cocache.spring.internal.actuator;

import java.util.Set;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** What the endpoint may do beyond Actuator's {@code access}, which a setting for all endpoints can raise. */
@ConfigurationProperties(EndpointProperties.PREFIX)
record EndpointProperties(
        @DefaultValue("never") Show showValues,
        @DefaultValue Set<String> roles,
        boolean allowStoreDelete,
        boolean allowPurge) {
    static final String PREFIX = "management.endpoint.cocache";
}
