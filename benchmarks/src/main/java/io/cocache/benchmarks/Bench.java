package io.cocache.benchmarks;

import io.cocache.benchmarks.report.Chart;
import io.cocache.benchmarks.report.Results;
import io.cocache.benchmarks.report.Sample;
import io.cocache.benchmarks.report.Tables;
import io.cocache.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The command line of {@code scripts/bench}, which runs it in the project's root. */
public final class Bench {
    private static final Path OUTPUT = Path.of("benchmarks", "target", "bench");
    private static final Path SAMPLES = OUTPUT.resolve("samples.tsv");
    private static final Path PAGE = Path.of("docs", "performance.md");
    private static final String START = "<!-- results -->\n";
    private static final String END = "<!-- end of results -->";

    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of(arguments));
        if (words.equals(List.of("--publish"))) {
            publish();
            return;
        }
        Effort effort = words.remove("--quick") ? Effort.QUICK : Effort.FULL;
        boolean profile = words.remove("--profile");
        boolean peers = !words.remove("--no-peers");
        List<Group> groups = words.isEmpty()
                ? List.of(Group.values())
                : words.stream().map(Bench::group).toList();
        Files.createDirectories(OUTPUT);
        try (RedisServer redis = RedisServer.start()) {
            measure(groups, new Run(redis, effort, peers, profile, OUTPUT));
        }
    }

    private static Group group(String word) {
        return Arrays.stream(Group.values())
                .filter(group -> group.toString().equals(word))
                .findFirst()
                .orElseGet(() -> refuse(
                        "'" + word + "' is no option, and none of the groups " + Arrays.toString(Group.values())));
    }

    private static void measure(List<Group> groups, Run run) throws IOException {
        long start = System.nanoTime();
        for (int i = 0; i < groups.size(); i++) {
            System.err.printf("[%d/%d] %s ", i + 1, groups.size(), groups.get(i));
            groups.get(i).measure(run);
            System.err.printf(" %d s so far%n", (System.nanoTime() - start) / 1_000_000_000);
            Files.write(SAMPLES, run.samples().stream().map(Sample::toLine).toList());
        }
        Results results = new Results(run.samples());
        Files.writeString(OUTPUT.resolve("results.md"), Tables.of(results));
        Files.writeString(OUTPUT.resolve("performance.svg"), Chart.of(results));
        System.out.println("\n" + Tables.of(results));
        System.err.println("The tables, the chart, the samples and the forks' logs are in " + OUTPUT + ".");
    }

    private static void publish() throws IOException {
        Results results = new Results(
                Files.exists(SAMPLES)
                        ? Files.readAllLines(SAMPLES).stream()
                                .map(Sample::parse)
                                .toList()
                        : List.of());
        if (!results.isComplete()) {
            refuse("The last run did not measure everything. Run scripts/bench with no arguments first");
        }
        String page = Files.readString(PAGE);
        Files.writeString(
                PAGE,
                page.substring(0, page.indexOf(START)) + START + "\n" + Tables.of(results) + "\n"
                        + page.substring(page.indexOf(END)));
        Files.writeString(PAGE.resolveSibling("performance.svg"), Chart.of(results));
        System.err.println("Rewrote the results in " + PAGE + ". Check the machine and the remarks that it names.");
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // it never returns
    private static <T> T refuse(String problem) {
        System.err.println(problem + ". See scripts/bench --help.");
        System.exit(2);
        throw new AssertionError();
    }
}
