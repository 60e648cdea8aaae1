package io.cocache.internal.remote;

import io.cocache.Digest;
import java.util.HexFormat;

/** Converts between a {@link Digest} and the bytes in a header, which are not public API. */
public final class Digests {
    private static final String PREFIX = "SHA-256:";

    private Digests() {}

    public static byte[] bytesOf(Digest digest) {
        String text = digest.toString();
        return HexFormat.of().parseHex(text, PREFIX.length(), text.length());
    }

    public static Digest from(byte[] bytes) {
        return Digest.parse(PREFIX + HexFormat.of().formatHex(bytes));
    }
}
