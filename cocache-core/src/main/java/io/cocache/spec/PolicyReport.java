package io.cocache.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The policy that a cache runs with, and how it came about. Immutable.
 *
 * @param layered false if the cache was created without customizers and configuration
 * @param keyPrefix the start of its storage keys
 * @param fields each field that applies to the cache, in the order of {@link PolicyField}
 * @param skippedConfiguration the global entries and declared fields that did not take effect on this cache
 * @param ignoredConfiguration the entries of {@code cocache.caches.[name]} that did not take effect
 * @param warnings what the start log warned of besides
 */
public record PolicyReport(
        boolean layered,
        Setting keyPrefix,
        Map<PolicyField, Setting> fields,
        List<Unused> skippedConfiguration,
        List<Unused> ignoredConfiguration,
        List<String> warnings) {

    /** Copies the collections. */
    public PolicyReport {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
        skippedConfiguration = List.copyOf(skippedConfiguration);
        ignoredConfiguration = List.copyOf(ignoredConfiguration);
        warnings = List.copyOf(warnings);
    }

    /**
     * A value in effect.
     *
     * @param value as it would be written in configuration, such as {@code 5m} or {@code forever}
     * @param source the layer that gave it
     */
    public record Setting(String value, PolicySource source) {}

    /**
     * An entry that had no effect.
     *
     * @param key the configuration key, or the field's key if code set it
     * @param reason why, for people to read
     */
    public record Unused(String key, String reason) {}
}
