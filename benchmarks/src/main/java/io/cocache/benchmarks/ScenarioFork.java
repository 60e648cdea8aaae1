package io.cocache.benchmarks;

import io.cocache.benchmarks.contender.Contender;
import io.cocache.benchmarks.report.Sample;
import io.cocache.benchmarks.scenario.Scenario;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One {@link Scenario} for one contender. */
record ScenarioFork(Scenario scenario, Contender contender) implements Fork {
    @Override
    public String name() {
        return scenario + "-" + contender;
    }

    @Override
    public List<Sample> measure(Effort effort, List<String> javaOptions, Path log)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(javaOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Scenario.class.getName()));
        command.addAll(List.of(scenario.name(), contender.name(), effort.name()));
        Process process =
                new ProcessBuilder(command).redirectError(log.toFile()).start();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            List<Sample> samples = output.lines().map(Sample::parse).toList();
            if (process.waitFor() != 0) {
                throw new IllegalStateException("It ended with status " + process.exitValue());
            }
            return samples;
        } finally {
            process.destroy();
        }
    }
}
