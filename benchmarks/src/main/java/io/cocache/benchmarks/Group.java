package io.cocache.benchmarks;

import static io.cocache.benchmarks.contender.Contender.COCACHE;
import static io.cocache.benchmarks.contender.Contender.JETCACHE;
import static io.cocache.benchmarks.contender.Contender.LETTUCE;
import static io.cocache.benchmarks.contender.Contender.LETTUCE_SHARED_FLUSHES;
import static io.cocache.benchmarks.contender.Contender.LETTUCE_TRACKING;
import static io.cocache.benchmarks.contender.Contender.REDISSON;
import static io.cocache.benchmarks.contender.Contender.REDISSON_OBJECT_KEYS;
import static io.cocache.benchmarks.contender.Contender.SPRING_DATA;

import io.cocache.benchmarks.contender.Contender;
import io.cocache.benchmarks.jmh.ThroughRedis;
import io.cocache.benchmarks.report.Measure;
import io.cocache.benchmarks.scenario.Scenario;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The parts of a run that can be chosen on the command line. Where there is a floor, it comes first. */
enum Group {
    LOCAL,
    LOCAL_KEYS,
    SPRING,
    REDIS_HIT,
    REDIS_HIT_32,
    GET_ALL,
    PUT,
    WORKLOAD,
    RACES,
    OUTAGE,
    MEMORY,
    GROWTH;

    void measure(Run run) {
        Stream<Contender> caches = run.among(COCACHE, REDISSON, JETCACHE, LETTUCE_TRACKING, SPRING_DATA);
        switch (this) {
            case LOCAL -> LocalHits.stringKeys(run);
            case LOCAL_KEYS -> LocalHits.otherKeys(run);
            case SPRING -> LocalHits.throughSpring(run);
            case REDIS_HIT -> redis(run, Measure.REDIS_HIT, "get", 1, Proof.readFromRedis(1), afterFloor(caches));
            case REDIS_HIT_32 ->
                redis(run, Measure.REDIS_HIT_32_THREADS, "get", 32, Proof.readFromRedis(1), afterFloors(run, caches));
            case GET_ALL ->
                redis(
                        run,
                        Measure.GET_ALL,
                        "getAll",
                        1,
                        Proof.readFromRedis(ThroughRedis.BATCH),
                        afterFloor(run.among(COCACHE, REDISSON, JETCACHE)));
            case PUT -> redis(run, Measure.PUT_32_THREADS, "put", 32, Proof.WRITTEN, afterFloors(run, caches));
            case WORKLOAD -> play(run, Scenario.WORKLOAD, Stream.concat(caches, run.among(REDISSON_OBJECT_KEYS)));
            case RACES -> play(run, Scenario.RACES, caches);
            case OUTAGE -> play(run, Scenario.OUTAGE, caches);
            case MEMORY -> play(run, Scenario.MEMORY, Stream.of(COCACHE));
            case GROWTH -> play(run, Scenario.GROWTH, Stream.of(COCACHE));
        }
    }

    private static Stream<Contender> afterFloor(Stream<Contender> caches) {
        return Stream.concat(Stream.of(LETTUCE), caches);
    }

    private static Stream<Contender> afterFloors(Run run, Stream<Contender> caches) {
        return Stream.concat(run.among(LETTUCE, LETTUCE_SHARED_FLUSHES), caches);
    }

    private static void redis(
            Run run, Measure measure, String method, int threads, Proof proof, Stream<Contender> contenders) {
        String benchmark = ThroughRedis.class.getName() + "." + method;
        run.together(contenders.map(
                one -> new JmhFork(measure, one.label(), benchmark, Map.of("subject", one.name()), threads, proof)));
    }

    private static void play(Run run, Scenario scenario, Stream<Contender> contenders) {
        run.together(contenders.map(one -> new ScenarioFork(scenario, one)));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
