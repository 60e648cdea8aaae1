package io.cocache.internal.memory;

import io.cocache.internal.format.Content;
import io.cocache.internal.format.Header;
import io.cocache.internal.port.NewEntry;
import io.cocache.internal.time.Time;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a Redis server would hold: strings in the stored format and sets, by storage key, each until it expires. Every
 * method requires this object's monitor.
 */
public final class Keyspace {
    private static final byte[] NO_PAYLOAD = {};

    private final Time time;
    private final NavigableMap<String, Slot> slots = new TreeMap<>();
    private final NavigableSet<Slot> byExpiry =
            new TreeSet<>(Comparator.comparingLong(Slot::expiresAt).thenComparing(Slot::key));
    private long now;

    /** The value is a {@code byte[]}, {@link Elements}, or the {@link Content} that another Redis type reads as. */
    private record Slot(String key, Object value, long expiresAt) {}

    private record Elements(Set<ByteBuffer> set) {}

    Keyspace(Time time) {
        this.time = time;
    }

    /** Starts an atomic step: time stands still until the next one. */
    void begin() {
        now = time.instant().toEpochMilli();
        while (!byExpiry.isEmpty() && byExpiry.first().expiresAt() <= now) {
            remove(byExpiry.first().key());
        }
    }

    long now() {
        return now;
    }

    /** What a key holds, without payload or elements. */
    Content peek(String key) {
        Content content = parse(key, Header.MAX_LENGTH);
        return content instanceof Content.Entry entry
                ? new Content.Entry(entry.header(), NO_PAYLOAD, entry.remainingMillis())
                : content;
    }

    /** What a key holds, with an entry's payload. */
    Content read(String key) {
        return parse(key, Integer.MAX_VALUE);
    }

    private Content parse(String key, int maxBytes) {
        Slot slot = slots.get(key);
        if (slot == null) {
            return Content.NOTHING;
        }
        if (slot.value() instanceof byte[] bytes) {
            return Content.parse(ByteBuffer.wrap(bytes, 0, Math.min(bytes.length, maxBytes)), now);
        }
        return slot.value() instanceof Content other ? other : new Content.Members(List.of(), remainingMillis(key));
    }

    /** The live elements of a set; empty for anything else. */
    Set<ByteBuffer> elements(String key) {
        Slot slot = slots.get(key);
        return slot != null && slot.value() instanceof Elements elements ? elements.set() : Set.of();
    }

    List<String> keysStartingWith(String prefix) {
        return slots.tailMap(prefix).keySet().stream()
                .takeWhile(key -> key.startsWith(prefix))
                .toList();
    }

    void put(String key, NewEntry entry) {
        long expiresAt = after(entry.lifetimeMillis());
        Header header = entry.header().expiringAt(expiresAt == Content.FOREVER ? 0 : expiresAt);
        put(new Slot(key, header.followedBy(entry.payload()), expiresAt));
    }

    void putString(String key, byte[] bytes, long lifetimeMillis) {
        put(new Slot(key, bytes, after(lifetimeMillis)));
    }

    void putSet(String key, Set<ByteBuffer> elements, long lifetimeMillis) {
        if (elements.isEmpty()) {
            remove(key);
        } else {
            put(new Slot(key, new Elements(elements), after(lifetimeMillis)));
        }
    }

    /** Changes an entry's lease and nothing else. */
    void setLease(String key, long untilMillis) {
        if (read(key) instanceof Content.Entry entry) {
            putString(key, entry.header().leasedUntil(untilMillis).followedBy(entry.payload()), remainingMillis(key));
        }
    }

    void remove(String key) {
        Slot slot = slots.remove(key);
        if (slot != null) {
            byExpiry.remove(slot);
        }
    }

    long remainingMillis(String key) {
        Slot slot = slots.get(key);
        if (slot == null) {
            return 0;
        }
        return slot.expiresAt() == Content.FOREVER ? Content.FOREVER : slot.expiresAt() - now;
    }

    private long after(long lifetimeMillis) {
        return lifetimeMillis == Content.FOREVER ? Content.FOREVER : now + lifetimeMillis;
    }

    private void put(Slot slot) {
        remove(slot.key());
        slots.put(slot.key(), slot);
        if (slot.expiresAt() != Content.FOREVER) {
            byExpiry.add(slot);
        }
    }

    /** Writes any bytes, as another program would with {@code SET}. */
    public synchronized void plantString(String key, byte[] bytes, long lifetimeMillis) {
        begin();
        putString(key, bytes.clone(), lifetimeMillis);
    }

    /** Writes a key of another Redis type, which reads as {@link Content#FOREIGN} or {@link Content#NEWER}. */
    public synchronized void plantOtherType(String key, Content readsAs) {
        put(new Slot(key, readsAs, Content.FOREVER));
    }

    /** The bytes of a string, as {@code GET} would give them; null for anything else. */
    public synchronized byte @Nullable [] string(String key) {
        begin();
        Slot slot = slots.get(key);
        return slot != null && slot.value() instanceof byte[] bytes ? Arrays.copyOf(bytes, bytes.length) : null;
    }
}
