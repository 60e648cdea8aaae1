package io.cocache.internal.channel;

import io.cocache.Invalidation;
import io.cocache.internal.format.Messages;
import io.cocache.internal.local.Trust;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.port.Subscription;
import io.cocache.internal.time.Time;

/** Obeys a cache's channel, this instance's own messages included. */
public final class Follower implements Subscription.Listener {
    private final Invalidations invalidations;
    private final Trust trust;
    private final Time time;
    private final Runnable onSubscribed;
    private volatile long provenAtNanos;

    public Follower(Parts<?, ?> parts, Invalidations invalidations, Runnable onSubscribed) {
        this.invalidations = invalidations;
        this.trust = parts.local().trust();
        this.time = parts.time();
        this.onSubscribed = onSubscribed;
        this.provenAtNanos = time.nanos();
    }

    @Override
    public void subscribed() {
        long now = time.nanos();
        invalidations.reset();
        heartbeat(now); // every copy from here on is read after this moment
        onSubscribed.run();
    }

    @Override
    public void message(byte[] message) {
        if (Messages.parse(message) instanceof Invalidation.Key key) {
            invalidations.drop(key.encodedKey());
        } else {
            invalidations.reset();
        }
    }

    @Override
    public void heartbeat(long sentAtNanos) {
        provenAtNanos = sentAtNanos;
        trust.proveUpTo(sentAtNanos);
    }

    /** How long ago the channel was last proven. */
    public long lagNanos() {
        return Math.max(0, time.nanos() - provenAtNanos);
    }
}
