package io.cocache.internal.policy;

import java.util.List;
import java.util.Locale;

/** One of a few words. */
record ChoiceSyntax<T>(Class<T> type, List<T> choices) implements Syntax<T> {
    @Override
    public T parse(String text) {
        // YAML reads a bare "off" as false.
        String word = text.equals("false") && words().contains("off") ? "off" : text;
        return choices.stream()
                .filter(choice -> Spelling.same(print(choice), word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Write one of " + String.join(", ", words()) + "." + Spelling.suggest(text, words())));
    }

    @Override
    public String print(T value) {
        return value.toString().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public List<String> words() {
        return choices.stream().map(this::print).toList();
    }
}
