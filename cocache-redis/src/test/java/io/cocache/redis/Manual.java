package io.cocache.redis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What the manual tells users to type. */
final class Manual {
    private Manual() {}

    /** The rules of the user {@code cocache}, with those from the given rows of the table below them. */
    static List<String> aclRules(String... rows) {
        var text = new StringBuilder(find("redis.md", "ACL SETUSER cocache ([^`]+)```"));
        for (String row : rows) {
            text.append(' ').append(find("redis.md", "\\| " + Pattern.quote(row) + " \\| `(\\+[^`]+)`"));
        }
        return new ArrayList<>(
                List.of(text.toString().replace("\\|", "|").strip().split("\\s+")));
    }

    static String find(String page, String regex) {
        try {
            var matcher = Pattern.compile(regex).matcher(Files.readString(Path.of("../docs", page)));
            if (!matcher.find()) {
                throw new AssertionError(page + " has nothing like " + regex);
            }
            return matcher.group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
