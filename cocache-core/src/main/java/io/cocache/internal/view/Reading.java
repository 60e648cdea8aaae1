package io.cocache.internal.view;

import io.cocache.internal.channel.Invalidations;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.read.ReadPath;
import io.cocache.internal.read.Results;

/** What every view needs in order to read. */
public record Reading<K, V>(
        Parts<K, V> parts, ReadPath<K, V> path, Results<K, V> results, Invalidations invalidations) {}
