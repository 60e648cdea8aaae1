package io.cocache.internal;

import org.jspecify.annotations.Nullable;

/** A cache's name, with which every message about it begins. */
public record CacheName(String text) {
    public String says(String problem) {
        return "Cache '" + text + "': " + problem;
    }

    public IllegalArgumentException refuses(String problem) {
        return new IllegalArgumentException(says(problem));
    }

    /** Returns an argument, or refuses it for being null. */
    public <T> T require(@Nullable T argument, String what) {
        if (argument == null) {
            throw new NullPointerException(says(what + " must not be null."));
        }
        return argument;
    }
}
