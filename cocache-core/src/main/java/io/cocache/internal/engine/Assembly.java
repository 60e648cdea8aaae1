package io.cocache.internal.engine;

import io.cocache.ReadableCache;
import io.cocache.internal.CacheName;
import io.cocache.internal.CacheType;
import io.cocache.internal.call.Calls;
import io.cocache.internal.channel.Invalidations;
import io.cocache.internal.format.Space;
import io.cocache.internal.key.Keys;
import io.cocache.internal.load.LoadPath;
import io.cocache.internal.load.Refresher;
import io.cocache.internal.load.Source;
import io.cocache.internal.local.LocalLevel;
import io.cocache.internal.local.UnawaitedWrites;
import io.cocache.internal.operation.ConditionalOperations;
import io.cocache.internal.operation.PlainWrites;
import io.cocache.internal.operation.SetQueries;
import io.cocache.internal.operation.SetWrites;
import io.cocache.internal.operation.VersionedWrites;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.policy.Definition;
import io.cocache.internal.policy.Settings;
import io.cocache.internal.port.Port;
import io.cocache.internal.read.LateFills;
import io.cocache.internal.read.ReadPath;
import io.cocache.internal.read.Results;
import io.cocache.internal.remote.Entries;
import io.cocache.internal.remote.Interpreter;
import io.cocache.internal.remote.Lifetimes;
import io.cocache.internal.remote.Oddities;
import io.cocache.internal.remote.Payloads;
import io.cocache.internal.remote.Remote;
import io.cocache.internal.remote.SetInterpreter;
import io.cocache.internal.remote.ValueInterpreter;
import io.cocache.internal.stats.Counters;
import io.cocache.internal.stats.SummaryLog;
import io.cocache.internal.view.CacheView;
import io.cocache.internal.view.Reading;
import io.cocache.internal.view.SetStoreView;
import io.cocache.internal.view.StoreView;
import io.cocache.internal.view.VersionedCacheView;
import io.cocache.internal.view.VersionedStoreView;
import io.cocache.internal.write.RetryQueue;
import io.cocache.internal.write.WritePath;
import io.cocache.spec.InvalidateFailureMode;
import io.cocache.spec.KeyFilter;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts one cache together. This is the only place that knows which type has which parts. */
final class Assembly<K, V> {
    private final Definition<K, V> definition;
    private final Settings settings;
    private final CacheName name;
    private final Space space;
    private final Port port;
    private final Environment environment;
    private final Executor executor;
    private final SummaryLog outageLog;
    private final Counters counters = new Counters();
    private final Payloads<V> payloads;
    private final Lifetimes lifetimes;
    private final Oddities oddities;

    /**
     * The result.
     *
     * @param evictions only for a {@code VersionedCache}
     * @param bridge only for a {@code Cache}
     */
    record Assembled<K>(
            ReadableCache<K, ?> cache,
            Reading<K, ?> reading,
            WritePath writePath,
            RetryQueue retries,
            @Nullable VersionedWrites<K, ?> evictions,
            @Nullable Bridge<K, ?> bridge) {}

    Assembly(Definition<K, V> definition, Port port, Environment environment, Executor executor, SummaryLog outageLog) {
        this.definition = definition;
        this.settings = definition.settings();
        this.name = new CacheName(definition.name());
        this.space = spaceOf(definition);
        this.port = port;
        this.environment = environment;
        this.executor = executor;
        this.outageLog = outageLog;
        this.payloads = new Payloads<>(name, definition.codec(), port.options().maxValueBytes());
        this.lifetimes = new Lifetimes(name, settings, environment.random);
        this.oddities = new Oddities(name, definition.type(), counters, port.time());
    }

    static Space spaceOf(Definition<?, ?> definition) {
        return new Space(definition.keyPrefix(), definition.namespace());
    }

    Assembled<K> assemble() {
        return switch (definition.type()) {
            case CACHE -> cache();
            case VERSIONED_CACHE -> versionedCache();
            case STORE -> store();
            case VERSIONED_STORE -> versionedStore();
            case SET_STORE -> setStore();
        };
    }

    private Assembled<K> cache() {
        Paths<V> paths = valuePaths();
        Entries<K, V> entries = entries();
        ReadPath.Derivation<K, V> derivation = derivation(paths, entries);
        Reading<K, V> reading = paths.reading(derivation);
        boolean retry = settings.invalidateFailure() == InvalidateFailureMode.RETRY;
        PlainWrites<K, V> writes = new PlainWrites<>(paths.parts, entries, paths.writes, retry);
        CacheView<K, V> cache = new CacheView<>(reading, writes);
        LateFills<K, V> lateFills = new LateFills<>(paths.parts, reading.path(), reading.results(), derivation);
        Bridge<K, V> bridge = new Bridge<>(cache, reading, lateFills, writes, paths.writes);
        return new Assembled<>(cache, reading, paths.writes, paths.retries, null, bridge);
    }

    private Assembled<K> versionedCache() {
        Paths<V> paths = valuePaths();
        Entries<K, V> entries = entries();
        Reading<K, V> reading = paths.reading(derivation(paths, entries));
        VersionedWrites<K, V> writes = new VersionedWrites<>(paths.parts, entries, paths.writes);
        return new Assembled<>(
                new VersionedCacheView<>(reading, writes), reading, paths.writes, paths.retries, writes, null);
    }

    private Assembled<K> store() {
        Paths<V> paths = valuePaths();
        Entries<K, V> entries = entries();
        Reading<K, V> reading = paths.reading(null);
        PlainWrites<K, V> writes = new PlainWrites<>(paths.parts, entries, paths.writes, false);
        ConditionalOperations<K, V> conditionals =
                new ConditionalOperations<>(paths.parts, entries, reading.results(), paths.writes);
        return paths.onlyCopy(new StoreView<>(reading, writes, conditionals), reading);
    }

    private Assembled<K> versionedStore() {
        Paths<V> paths = valuePaths();
        Reading<K, V> reading = paths.reading(null);
        VersionedWrites<K, V> writes = new VersionedWrites<>(paths.parts, entries(), paths.writes);
        return paths.onlyCopy(new VersionedStoreView<>(reading, writes), reading);
    }

    private Assembled<K> setStore() {
        Paths<Set<V>> paths = new Paths<>(new SetInterpreter<>(name, payloads, lifetimes, oddities));
        Reading<K, Set<V>> reading = paths.reading(null);
        SetQueries<K, V> queries = new SetQueries<>(paths.parts, payloads, reading.path(), reading.results());
        SetWrites<K, V> writes = new SetWrites<>(paths.parts, payloads, paths.writes);
        return paths.onlyCopy(new SetStoreView<>(reading, queries, writes), reading);
    }

    private Paths<V> valuePaths() {
        return new Paths<>(new ValueInterpreter<>(name, definition.type(), payloads, lifetimes, oddities));
    }

    private Entries<K, V> entries() {
        return new Entries<>(definition, payloads, lifetimes, environment.random);
    }

    private ReadPath.Derivation<K, V> derivation(Paths<V> paths, Entries<K, V> entries) {
        LoadPath<K, V> loadPath = new LoadPath<>(
                paths.parts,
                entries,
                paths.retries,
                environment.loadObserver,
                environment.transactions,
                port.options().commandTimeout());
        Source<K> source = declaredSource();
        Refresher<K, V> refresher = source == null || settings.refreshWindow().isZero()
                ? null
                : new Refresher<>(paths.parts, loadPath, paths.retries, source);
        return new ReadPath.Derivation<>(loadPath, source, refresher, environment.transactions);
    }

    private @Nullable Source<K> declaredSource() {
        if (definition.loader() != null) {
            return new Source.Blocking<>(definition.loader());
        }
        return definition.asyncLoader() == null ? null : new Source.Async<>(definition.asyncLoader());
    }

    /** What every type has, for readers who get a {@code T}. */
    private final class Paths<T> {
        final Parts<K, T> parts;
        final Invalidations invalidations;
        final RetryQueue retries;
        final WritePath writes;

        Paths(Interpreter<T> interpreter) {
            Keys<K> keys = new Keys<>(name, definition.keyEncoder());
            CacheType type = definition.type();
            parts = new Parts<>(
                    name,
                    settings,
                    port.time(),
                    environment.random,
                    new Calls(name, executor),
                    counters,
                    keys,
                    new LocalLevel<>(settings, keys, port.time(), type.onlyCopy(), environment.maintenance),
                    new UnawaitedWrites(),
                    new Remote(name, port, space, settings.readTimeout(), counters, outageLog),
                    interpreter,
                    lifetimes);
            invalidations = new Invalidations(parts);
            retries = new RetryQueue(parts, port.options().commandTimeout());
            writes = new WritePath(parts, invalidations, retries);
        }

        Reading<K, T> reading(ReadPath.@Nullable Derivation<K, T> derivation) {
            KeyFilter filter = definition.keyFilter();
            Predicate<String> cannotExist =
                    filter == null ? key -> false : key -> filter.cannotExist(space.storageKey(key));
            ReadPath<K, T> path = new ReadPath<>(parts, cannotExist, environment.countLocalHits, retries, derivation);
            return new Reading<>(parts, path, new Results<>(parts), invalidations);
        }

        Assembled<K> onlyCopy(ReadableCache<K, T> cache, Reading<K, T> reading) {
            return new Assembled<>(cache, reading, writes, retries, null, null);
        }
    }
}
