package io.cocache.internal.policy;

import io.cocache.spec.CacheSpecCustomizer;
import java.util.List;
import java.util.function.Supplier;

/**
 * What an application lays over its declarations.
 *
 * @param customizers asked each time a cache is created; they run in the list's order
 */
public record Layers(Configuration configuration, Supplier<List<CacheSpecCustomizer>> customizers) {}
