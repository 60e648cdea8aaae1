package io.cocache.internal.policy;

import io.cocache.internal.DeclarationException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** The rules for the fixed part of a storage key. */
public final class Namespaces {
    private static final Pattern LEGAL = Pattern.compile("[A-Za-z0-9._-]+");
    private static final String ESCAPE = "_.";

    private Namespaces() {}

    /**
     * Returns a legal namespace for any name, and a different one for each. A character that is not allowed becomes
     * {@code _.} and the four hexadecimal digits of its UTF-16 unit, and so does a {@code _} that precedes a dot.
     * Stored keys depend on this.
     */
    public static String forName(String name) {
        StringBuilder namespace = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (LEGAL.matcher(String.valueOf(c)).matches() && !name.startsWith(ESCAPE, i)) {
                namespace.append(c);
            } else {
                namespace.append(ESCAPE).append(HexFormat.of().toHexDigits(c));
            }
        }
        return namespace.toString();
    }

    /** Refuses a prefix and namespace whose keys could fall among another cache's. */
    public static void check(String cacheName, String keyPrefix, String namespace) {
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(keyPrefix)) {
            throw DeclarationException.of(
                    cacheName, "keyPrefix holds an unpaired surrogate, which UTF-8 cannot express. Remove it.");
        }
        if (LEGAL.matcher(namespace).matches()) {
            return;
        }
        int split = namespace.lastIndexOf(':') + 1;
        String remedy = LEGAL.matcher(namespace.substring(split)).matches()
                ? "Move its start to the prefix: keyPrefix = \"" + keyPrefix + namespace.substring(0, split)
                        + "\" and namespace = \"" + namespace.substring(split) + "\"."
                : "Set a namespace that does; by default it is the cache's name.";
        throw DeclarationException.of(
                cacheName, "namespace '" + namespace + "' must match " + LEGAL.pattern() + ". " + remedy);
    }
}
