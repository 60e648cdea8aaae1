package io.cocache.internal.format;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The start of every entry, which scripts read and edit without touching the payload. Numbers are big-endian.
 *
 * <pre>
 * offset  bytes
 *   0       2   magic C0 CA; no UTF-8 text contains C0
 *   2       1   format, 1
 *   3       1   {@link Kind}
 *   4       1   flags
 *   5       7   write id: random, never 0; it doubles as the fence
 *  12       6   when the key expires, in Unix milliseconds on the server's clock; 0 for never, and on a bare fence
 *  18       6   when the lease ends, on the same clock; 0 for none
 *  24       8   version, signed; only with VERSIONED
 *  24|32   32   SHA-256 of the payload; only on a VALUE with ONLY_COPY
 * </pre>
 *
 * <p>The expiry repeats the key's own, so that one plain GET or MGET tells how long a local copy may live.
 */
public record Header(
        Kind kind,
        int flags,
        long writeId,
        long expiresAtMillis,
        long leaseUntilMillis,
        long version,
        byte @Nullable [] digest) {

    public static final int ONLY_COPY = 1;
    public static final int VERSIONED = 2;
    /** The value was born inside the refresh window, so refreshing it would never end. */
    public static final int NO_REFRESH = 4;

    public static final int MAX_LENGTH = 64;
    public static final long MAX_WRITE_ID = (1L << 56) - 1;

    static final byte[] MAGIC = {(byte) 0xC0, (byte) 0xCA};
    static final byte FORMAT = 1;

    private static final int FIXED_LENGTH = 24;
    private static final int DIGEST_LENGTH = 32;

    /** The header of a new entry, which a backend completes with the expiry. */
    public static Header of(Kind kind, int flags, long writeId, long version, byte @Nullable [] digest) {
        return new Header(kind, flags, writeId, 0, 0, version, digest);
    }

    public boolean onlyCopy() {
        return (flags & ONLY_COPY) != 0;
    }

    public boolean versioned() {
        return (flags & VERSIONED) != 0;
    }

    public boolean refreshable() {
        return (flags & NO_REFRESH) == 0;
    }

    /** Whether this is the only kind of value that conditional reads and writes work on. */
    public boolean isPlainStoreValue() {
        return kind == Kind.VALUE && onlyCopy() && !versioned();
    }

    /** Whether the entry only records that a cache looked for a value: to a writer, the key is free. */
    public boolean isPlaceholder() {
        return kind == Kind.FENCE || kind == Kind.NEGATIVE;
    }

    public Header expiringAt(long millis) {
        return new Header(kind, flags, writeId, millis, leaseUntilMillis, version, digest);
    }

    public Header leasedUntil(long millis) {
        return new Header(kind, flags, writeId, expiresAtMillis, millis, version, digest);
    }

    public int length() {
        return length(kind, flags);
    }

    /** The whole entry: this header, then the payload. */
    public byte[] followedBy(byte[] payload) {
        ByteBuffer out = ByteBuffer.allocate(length() + payload.length);
        out.put(MAGIC).put(FORMAT).put(kind.code());
        out.putLong((long) flags << 56 | writeId);
        put48(out, expiresAtMillis);
        put48(out, leaseUntilMillis);
        if (versioned()) {
            out.putLong(version);
        }
        if (digest != null) {
            out.put(digest);
        }
        return out.put(payload).array();
    }

    /** Whether this release writes that kind with those flags. Anything else is a later release's. */
    static boolean isKnown(Kind kind, int flags) {
        return switch (kind) {
            case VALUE -> (flags & ~(ONLY_COPY | VERSIONED | NO_REFRESH)) == 0;
            case NEGATIVE, FENCE -> flags == 0;
            case TOMBSTONE -> (flags & ~ONLY_COPY) == VERSIONED;
            case EVICTED -> flags == VERSIONED;
        };
    }

    static int length(Kind kind, int flags) {
        return FIXED_LENGTH
                + ((flags & VERSIONED) != 0 ? Long.BYTES : 0)
                + (hasDigest(kind, flags) ? DIGEST_LENGTH : 0);
    }

    /** Reads a header that is whole and known, and leaves the buffer at the payload. */
    static Header read(ByteBuffer in, Kind kind, int flags) {
        in.position(in.position() + 4);
        long writeId = in.getLong() & MAX_WRITE_ID;
        long expiresAt = get48(in);
        long leaseUntil = get48(in);
        long version = (flags & VERSIONED) != 0 ? in.getLong() : 0;
        byte[] digest = null;
        if (hasDigest(kind, flags)) {
            digest = new byte[DIGEST_LENGTH];
            in.get(digest);
        }
        return new Header(kind, flags, writeId, expiresAt, leaseUntil, version, digest);
    }

    private static boolean hasDigest(Kind kind, int flags) {
        return kind == Kind.VALUE && (flags & ONLY_COPY) != 0;
    }

    private static void put48(ByteBuffer out, long value) {
        out.putShort((short) (value >>> 32)).putInt((int) value);
    }

    private static long get48(ByteBuffer in) {
        return Short.toUnsignedLong(in.getShort()) << 32 | Integer.toUnsignedLong(in.getInt());
    }
}
