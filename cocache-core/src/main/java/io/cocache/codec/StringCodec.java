package io.cocache.codec;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/**
 * Text as UTF-8. It never substitutes a character: an unpaired surrogate or a malformed byte sequence
 * is refused with an {@link IllegalArgumentException}.
 */
public final class StringCodec implements Codec<String> {
    /** The only instance. */
    public static final StringCodec INSTANCE = new StringCodec();

    private StringCodec() {}

    @Override
    public byte[] encode(String value) {
        try {
            ByteBuffer encoded = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(value.toCharArray()));
            byte[] bytes = new byte[encoded.remaining()];
            encoded.get(bytes);
            return bytes;
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    "The text holds an unpaired surrogate, which UTF-8 cannot express. Was it cut inside a character?",
                    e);
        }
    }

    @Override
    public String decode(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The bytes are not UTF-8. Did another codec write them?", e);
        }
    }
}
