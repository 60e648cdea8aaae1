package io.cocache.spring.internal.actuator;

import io.cocache.internal.engine.Engine;
import io.cocache.internal.engine.Managed;
import io.cocache.internal.format.Space;
import io.cocache.internal.policy.Definition;
import io.cocache.internal.stats.Count;
import io.cocache.spec.PolicyReport;
import io.cocache.spec.PolicyReport.Setting;
import io.cocache.spec.PolicyReport.Unused;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the endpoint says of a cache. The names of the components are those of the JSON, and are kept for good. */
record CacheDescriptor(
        String name,
        String type,
        Setting keyPrefix,
        String namespace,
        String keySpace,
        String channel,
        boolean layered,
        Map<String, Setting> policy,
        List<Unused> skippedConfiguration,
        List<Unused> ignoredConfiguration,
        List<String> warnings,
        Map<String, Long> counters)
        implements OperationResponseBody {

    record All(Map<String, CacheDescriptor> caches) implements OperationResponseBody {
        static All of(Engine engine) {
            Map<String, CacheDescriptor> caches = new TreeMap<>();
            engine.caches().forEach(cache -> caches.put(cache.definition().name(), CacheDescriptor.of(cache, engine)));
            return new All(caches);
        }
    }

    static CacheDescriptor of(Managed cache, Engine engine) {
        Definition<?, ?> definition = cache.definition();
        Space space = cache.space();
        PolicyReport report = cache.report();
        Map<String, Setting> policy = new LinkedHashMap<>();
        report.fields().forEach((field, setting) -> policy.put(field.key(), setting));
        Map<String, Long> counters = new LinkedHashMap<>(cache.counters());
        if (!engine.countsLocalHits()) {
            counters.remove(Count.LOCAL_HITS.key()); // a zero would read as "never hit"
        }
        return new CacheDescriptor(
                definition.name(),
                definition.type().displayName(),
                report.keyPrefix(),
                space.namespace(),
                space.prefix(),
                space.channel(),
                report.layered(),
                policy,
                report.skippedConfiguration(),
                report.ignoredConfiguration(),
                report.warnings(),
                counters);
    }
}
