package io.cocache.internal;

/**
 * The base of a public class whose working parts are not public API. Users pass the handle on; CoCache's own modules
 * reach what it holds through {@link Handles#open}.
 */
public abstract class Handle<T> {
    final T inside;

    protected Handle(T inside) {
        this.inside = inside;
    }
}
