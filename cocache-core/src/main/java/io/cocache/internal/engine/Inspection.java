package io.cocache.internal.engine;

import io.cocache.internal.format.Content;
import io.cocache.internal.format.Header;
import io.cocache.internal.format.Kind;
import io.cocache.internal.local.Copy;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.remote.Reply;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One key's state at both levels. Looking changes neither. */
public record Inspection(Level local, Level remote) {
    /** What a level holds. */
    public enum Holds {
        NOTHING,
        VALUE,
        ABSENT,
        FENCE,
        TOMBSTONE,
        EVICTED,
        SET,
        NEWER_FORMAT,
        FOREIGN,
        UNKNOWN
    }

    /**
     * One level's state.
     *
     * @param value only if it was asked for, and can be decoded
     */
    public record Level(
            Holds holds,
            @Nullable Instant expiresAt,
            @Nullable Long version,
            @Nullable Object value) {
        static Level of(Holds holds) {
            return new Level(holds, null, null, null);
        }
    }

    static <V> CompletableFuture<Inspection> of(Parts<?, V> parts, String key, boolean withValues, Executor on) {
        Level local = local(parts, key, withValues);
        CompletableFuture<Reply<Content>> asked = withValues
                ? parts.interpreter().read(parts.remote(), List.of(key)).thenApply(replies -> replies.get(0))
                : parts.remote().peek(key);
        return asked.thenApplyAsync(reply -> new Inspection(local, remote(parts, reply, withValues)), on);
    }

    private static <V> Level local(Parts<?, V> parts, String key, boolean withValue) {
        Copy<V> copy = parts.local()
                .fresh(parts.keys().localOfEncoded(key), parts.time().nanos());
        if (copy == null) {
            return Level.of(Holds.NOTHING);
        }
        return new Level(
                copy.value() == null ? Holds.ABSENT : Holds.VALUE,
                parts.time().instantAt(copy.expiresAtNanos()),
                copy.fact().versioned() ? copy.version() : null,
                withValue ? copy.value() : null);
    }

    private static <V> Level remote(Parts<?, V> parts, Reply<Content> reply, boolean withValue) {
        if (reply.failure() != null) {
            return Level.of(Holds.UNKNOWN);
        }
        Content content = reply.answer();
        Object value =
                withValue && parts.interpreter().interpret(content, 0) instanceof Copy<V> copy ? copy.value() : null;
        if (content instanceof Content.Entry entry) {
            Header header = entry.header();
            Instant expiresAt = header.kind() == Kind.FENCE ? null : expiry(parts, entry.remainingMillis());
            return new Level(holds(header.kind()), expiresAt, header.versioned() ? header.version() : null, value);
        }
        if (content instanceof Content.Members set) {
            return new Level(Holds.SET, expiry(parts, set.remainingMillis()), null, value);
        }
        if (content instanceof Content.Newer) {
            return Level.of(Holds.NEWER_FORMAT);
        }
        return Level.of(content instanceof Content.Foreign ? Holds.FOREIGN : Holds.NOTHING);
    }

    private static Holds holds(Kind kind) {
        return switch (kind) {
            case VALUE -> Holds.VALUE;
            case NEGATIVE -> Holds.ABSENT;
            case FENCE -> Holds.FENCE;
            case TOMBSTONE -> Holds.TOMBSTONE;
            case EVICTED -> Holds.EVICTED;
        };
    }

    private static @Nullable Instant expiry(Parts<?, ?> parts, long remainingMillis) {
        return remainingMillis == Content.FOREVER
                ? null
                : parts.time().instant().plusMillis(remainingMillis);
    }
}
