package io.cocache.benchmarks;

import io.cocache.benchmarks.jmh.TrafficProfiler;
import io.cocache.benchmarks.jmh.TurnProfiler;
import io.cocache.benchmarks.report.Measure;
import io.cocache.benchmarks.report.Sample;
import io.cocache.benchmarks.report.Sample.Aspect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** One JMH benchmark with one set of parameters. Each of its measured iterations must pass the proof. */
record JmhFork(Measure measure, String subject, String benchmark, Map<String, String> params, int threads, Proof proof)
        implements Fork {
    private static final int WARM_UPS = 4;

    @Override
    public String name() {
        return measure + "-" + subject.replaceAll("\\W+", "_");
    }

    @Override
    public List<Sample> measure(Effort effort, List<String> javaOptions, Path log) throws RunnerException {
        boolean local = proof.equals(Proof.LOCAL); // far less code to compile, and far more calls in a second
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(benchmark) + "$")
                .mode(measure.isThroughput() ? Mode.Throughput : Mode.AverageTime)
                .timeUnit(timeUnit())
                .threads(threads)
                .forks(1)
                .jvmArgs(javaOptions.toArray(String[]::new))
                .warmupIterations(WARM_UPS)
                .warmupTime(TimeValue.milliseconds(effort.scale(local ? 250 : 1000)))
                .measurementIterations(effort.rounds())
                .measurementTime(TimeValue.milliseconds(local ? 100 : 300))
                .addProfiler(TurnProfiler.class)
                .addProfiler(TrafficProfiler.class)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .output(log.toString());
        params.forEach(options::param);
        List<Sample> samples = new ArrayList<>();
        for (IterationResult iteration :
                new Runner(options.build()).runSingle().getAggregatedResult().getIterationResults()) {
            proof.check(secondary(iteration, proof.statistic()));
            samples.add(
                    Sample.score(measure, subject, iteration.getPrimaryResult().getScore()));
            samples.add(new Sample(measure, subject, Aspect.BYTES, secondary(iteration, "gc.alloc.rate.norm")));
            samples.add(new Sample(measure, subject, Aspect.COMMANDS, secondary(iteration, TrafficProfiler.COMMANDS)));
        }
        return samples;
    }

    private TimeUnit timeUnit() {
        return switch (measure.unit()) {
            case "ns" -> TimeUnit.NANOSECONDS;
            case "µs" -> TimeUnit.MICROSECONDS;
            default -> TimeUnit.SECONDS;
        };
    }

    private static double secondary(IterationResult iteration, String label) {
        return Objects.requireNonNull(iteration.getSecondaryResults().get(label), label)
                .getScore();
    }
}
