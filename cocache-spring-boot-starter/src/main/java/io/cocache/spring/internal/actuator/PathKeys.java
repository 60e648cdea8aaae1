package io.cocache.spring.internal.actuator;

/** Finds the key in the path of the current request. */
@FunctionalInterface
interface PathKeys {
    PathKeys JOINED = segments -> String.join("/", segments);

    /** The segments are those after the cache's name, as Actuator passes them: decoded, and without the empty ones. */
    String key(String[] segments);
}
