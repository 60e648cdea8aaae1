package io.cocache.spring.internal.declare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.cocache.spec.KeyEncoder;
import java.time.DayOfWeek;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyExpressionTest {
    private record Key(String tenant, long id, boolean active, DayOfWeek day, LocalDate date, Object extra) {}

    private static final Key KEY = new Key("a\1\2", 42, true, DayOfWeek.MONDAY, LocalDate.of(2030, 1, 2), null);

    public static class Bean {
        public final String field = "f";

        public int getId() {
            return 7;
        }
    }

    @Test
    void propertiesAreConcatenatedDirectlyAndJustAsSpelWould() {
        String template = "\1#{tenant}:#{id}#{active}/#{day}/#{date}/#{extra}\2";
        KeyEncoder<Object> direct = KeyExpression.compile("c", template, Key.class);
        KeyEncoder<Object> general = KeyExpression.compile("c", template, Object.class);

        assertThat(direct).isInstanceOf(PropertyTemplate.class);
        assertThat(general).isInstanceOf(KeyExpression.class);
        assertThat(direct.encode(KEY))
                .isEqualTo("\1a\1\2:42true/MONDAY/2030-01-02/\2")
                .isEqualTo(general.encode(KEY));
    }

    @ParameterizedTest
    @CsvSource({"#{id}, 7", "#{field}-#{id}, f-7", "#{id + 1}, 8", "v#{#root.field.toUpperCase()}, vF"})
    void anyExpressionKeepsItsResultOnceCompiled(String template, String encoded) {
        KeyEncoder<Object> encoder = KeyExpression.compile("c", template, Bean.class);

        for (int i = 0; i < 300; i++) {
            assertThat(encoder.encode(new Bean())).isEqualTo(encoded);
        }
    }

    @ParameterizedTest
    @CsvSource({"'#{tenant', not a SpEL template", "#{id +}, not a SpEL template", "#{id}#{tenent}, reads 'tenent'"})
    void aWrongTemplateIsRefusedAtOnce(String template, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyExpression.compile("users", template, Key.class))
                .withMessageContainingAll("Cache 'users'", cause);
    }

    @ParameterizedTest
    @CsvSource({"#{extra}, toString()", "#{extra.missing}, fails on this key"})
    void aKeyThatCannotBeEncodedIsRefused(String template, String cause) {
        KeyEncoder<Object> encoder = KeyExpression.compile("users", template, Key.class);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> encoder.encode(new Key("a", 1, true, null, null, new Object())))
                .withMessageContainingAll("Cache 'users'", cause);
    }
}
