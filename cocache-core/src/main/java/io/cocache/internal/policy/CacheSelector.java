package io.cocache.internal.policy;

import java.util.regex.Pattern;

/**
 * The name in {@code cocache.caches.[name]}. Case never matters. An environment variable can hold no punctuation, so
 * a name that could have come from one also matches the names that differ from it only by theirs.
 */
record CacheSelector(String name, boolean bracketed) {
    private static final Pattern FROM_ENVIRONMENT = Pattern.compile("[\\p{L}\\p{N}.]+");

    boolean matches(String cacheName) {
        return name.equalsIgnoreCase(cacheName)
                || (!bracketed && FROM_ENVIRONMENT.matcher(name).matches() && Spelling.same(name, cacheName));
    }
}
