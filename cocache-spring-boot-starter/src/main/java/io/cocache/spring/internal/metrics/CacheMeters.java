package io.cocache.spring.internal.metrics;

import io.cocache.internal.engine.Engine;
import io.cocache.internal.engine.Managed;
import io.cocache.internal.stats.Count;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;

/** Registers the meters of each cache, present or to come. They read the engine's own counts, so calls pay nothing. */
final class CacheMeters implements MeterBinder {
    private final Engine engine;

    CacheMeters(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        engine.onCreate(cache -> bind(cache, registry));
    }

    private void bind(Managed cache, MeterRegistry registry) {
        Tags tags = Tags.of("cache", cache.definition().name());
        for (Count count : Count.values()) {
            if (count != Count.LOCAL_HITS || engine.countsLocalHits()) {
                counter(cache, count).description(description(count)).tags(tags).register(registry);
            }
        }
        Gauge.builder("cocache.invalidations.pending", cache, Managed::pendingInvalidations)
                .description("Invalidations that wait for Redis")
                .tags(tags)
                .register(registry);
        Gauge.builder("cocache.local.size", cache, Managed::localSize)
                .description("Local copies")
                .tags(tags)
                .register(registry);
        TimeGauge.builder("cocache.channel.lag", cache, TimeUnit.NANOSECONDS, Managed::channelLagNanos)
                .description("Time since invalidations were last proven to arrive")
                .tags(tags)
                .register(registry);
    }

    private static FunctionCounter.Builder<Managed> counter(Managed cache, Count count) {
        return switch (count) {
            case LOCAL_HITS -> counter("cocache.hits", cache, count).tag("level", "local");
            case REMOTE_HITS -> counter("cocache.hits", cache, count).tag("level", "remote");
            default -> counter("cocache." + count.key(), cache, count);
        };
    }

    private static FunctionCounter.Builder<Managed> counter(String name, Managed cache, Count count) {
        return FunctionCounter.builder(name, cache, counted -> (double) counted.count(count));
    }

    private static String description(Count count) {
        return switch (count) {
            case LOCAL_HITS, REMOTE_HITS -> "Reads that a level answered";
            case MISSES -> "Reads that neither level answered";
            case LOADS -> "Calls of a loader";
            case LOAD_FAILURES -> "Loads that failed, timed out or were rejected";
            case FILL_REJECTIONS -> "Loaded values that were not cached because their fence was gone";
            case UNKNOWN_READS -> "Reads that ended without an answer";
            case REMOTE_FAILURES -> "Requests to Redis that failed";
            case WRITE_FAILURES -> "Writes and invalidations that failed";
            case CONFLICTS -> "Conditional writes that met other content";
            case TYPE_MISMATCHES -> "Content found that another type of cache wrote";
            case DECODE_FAILURES -> "Content found that could not be decoded";
            case STALE_SERVED -> "Expired copies served because the source failed";
            case RESETS -> "Times that all local copies were dropped";
        };
    }
}
