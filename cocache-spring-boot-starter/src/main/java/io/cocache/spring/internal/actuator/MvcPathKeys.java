package io.cocache.spring.internal.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/**
 * Reads the key from the path as it was sent. Actuator's segments would turn {@code a//b}, {@code a/b/} and {@code
 * a/b;c} into {@code a/b}, and a delete would hit that other key.
 */
final class MvcPathKeys implements PathKeys {
    @Override
    public String key(String[] segments) {
        if (!(RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes
                && attributes.getRequest().getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE)
                        instanceof String pattern)) {
            return JOINED.key(segments); // Jersey serves the endpoints
        }
        HttpServletRequest request = attributes.getRequest();
        String path = ServletRequestPathUtils.getParsedRequestPath(request)
                .pathWithinApplication()
                .value();
        int slashesBeforeKey = StringUtils.countOccurrencesOf(pattern, "/");
        String[] parts = path.split("/", slashesBeforeKey + 1);
        return parts.length > slashesBeforeKey ? StringUtils.uriDecode(parts[slashesBeforeKey], UTF_8) : "";
    }
}
