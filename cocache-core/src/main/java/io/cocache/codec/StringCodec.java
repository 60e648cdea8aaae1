package io.cocache.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Text as UTF-8. It never substitutes a character: an unpaired surrogate or a malformed byte sequence
 * is refused with an {@link IllegalArgumentException}.
 */
public final class StringCodec implements Codec<String> {
    /** The only instance. */
    public static final StringCodec INSTANCE = new StringCodec();

    private static final char REPLACEMENT = 0xFFFD;

    private StringCodec() {}

    @Override
    public byte[] encode(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (Character.isSurrogate(value.charAt(i)) && !isPaired(value, i)) {
                throw new IllegalArgumentException(
                        "The text holds an unpaired surrogate, which UTF-8 cannot express. Was it cut inside a character?");
            }
        }
        return value.getBytes(UTF_8);
    }

    @Override
    public String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        // Malformed input leaves this character behind, but so does text that really holds it.
        if (text.indexOf(REPLACEMENT) >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            throw new IllegalArgumentException("The bytes are not UTF-8. Did another codec write them?");
        }
        return text;
    }

    private static boolean isPaired(String text, int index) {
        int start = Character.isHighSurrogate(text.charAt(index)) ? index : index - 1;
        return start >= 0 && Character.isSupplementaryCodePoint(text.codePointAt(start));
    }
}
