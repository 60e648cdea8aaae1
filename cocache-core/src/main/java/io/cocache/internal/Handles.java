package io.cocache.internal;

/** Opens {@link Handle}s. It is a class of its own so that no handle inherits the method. */
public final class Handles {
    private Handles() {}

    public static <T> T open(Handle<T> handle) {
        return handle.inside;
    }
}
