package io.cocache.internal.parts;

import io.cocache.internal.CacheName;
import io.cocache.internal.call.Calls;
import io.cocache.internal.key.Keys;
import io.cocache.internal.local.LocalLevel;
import io.cocache.internal.local.UnawaitedWrites;
import io.cocache.internal.policy.Settings;
import io.cocache.internal.remote.Interpreter;
import io.cocache.internal.remote.Lifetimes;
import io.cocache.internal.remote.Remote;
import io.cocache.internal.stats.Counters;
import io.cocache.internal.time.Time;
import java.util.random.RandomGenerator;

/** The parts that every type of cache has. */
public record Parts<K, V>(
        CacheName name,
        Settings settings,
        Time time,
        RandomGenerator random,
        Calls calls,
        Counters counters,
        Keys<K> keys,
        LocalLevel<V> local,
        UnawaitedWrites unawaited,
        Remote remote,
        Interpreter<V> interpreter,
        Lifetimes lifetimes) {}
