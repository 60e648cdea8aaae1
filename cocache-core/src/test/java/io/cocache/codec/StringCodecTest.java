package io.cocache.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StringCodecTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "plain?", "缓存 😀\n\0", "\ufffd"})
    void textIsStoredAsUtf8(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);

        assertThat(StringCodec.INSTANCE.encode(text)).isEqualTo(bytes);
        assertThat(StringCodec.INSTANCE.decode(bytes)).isEqualTo(text);
    }

    @Test
    void noCharacterIsEverSubstituted() {
        for (String cut : new String[] {"a\ud83d", "\ude00", "\ud83d😀", "😀\ude00", "\ude00\ud83d"}) {
            assertThatIllegalArgumentException().isThrownBy(() -> StringCodec.INSTANCE.encode(cut));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> StringCodec.INSTANCE.decode(new byte[] {'a', (byte) 0xC3}));
    }
}
