package io.cocache.internal.load;

import io.cocache.internal.CacheName;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loaders that a read was made from, innermost first. Such a read must not wait for what they are holding up.
 *
 * @param leader stands for the call whose loader this is
 * @param soleKey the encoded key, if it loads just one
 */
record Nesting(
        CacheName cache,
        Object leader,
        @Nullable String soleKey,
        @Nullable Nesting outer) {
    private static final ThreadLocal<@Nullable Nesting> CURRENT = new ThreadLocal<>();

    static @Nullable Nesting current() {
        return CURRENT.get();
    }

    void run(Runnable loader) {
        Nesting before = CURRENT.get();
        CURRENT.set(this);
        try {
            loader.run();
        } finally {
            CURRENT.set(before);
        }
    }

    /** Caches compare by identity: two runtimes in one JVM may use the same name. */
    @SuppressWarnings("ReferenceEquality")
    boolean anyOf(CacheName name, Predicate<Nesting> test) {
        return (cache == name && test.test(this)) || (outer != null && outer.anyOf(name, test));
    }
}
