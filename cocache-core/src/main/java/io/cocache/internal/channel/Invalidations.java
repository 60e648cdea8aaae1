package io.cocache.internal.channel;

import io.cocache.Invalidation;
import io.cocache.Registration;
import io.cocache.internal.local.LocalLevel;
import io.cocache.internal.parts.Parts;
import io.cocache.internal.stats.Count;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Drops a cache's local copies, and then tells its listeners. It never blocks. */
public final class Invalidations {
    private final Parts<?, ?> parts;
    private final LocalLevel<?> local;
    private final List<Mailbox> mailboxes = new CopyOnWriteArrayList<>();

    public Invalidations(Parts<?, ?> parts) {
        this.parts = parts;
        this.local = parts.local();
    }

    public void drop(String encodedKey) {
        local.invalidate(encodedKey);
        if (!mailboxes.isEmpty()) {
            tell(new Invalidation.Key(encodedKey));
        }
    }

    public void reset() {
        local.invalidateAll();
        parts.counters().increment(Count.RESETS);
        tell(new Invalidation.All());
    }

    public Registration listen(Consumer<? super Invalidation> listener) {
        parts.calls().checkOpen();
        Mailbox mailbox = new Mailbox(parts, parts.name().require(listener, "the listener"));
        mailboxes.add(mailbox);
        return () -> {
            mailboxes.remove(mailbox);
            mailbox.close();
        };
    }

    private void tell(Invalidation invalidation) {
        for (Mailbox mailbox : mailboxes) {
            mailbox.post(invalidation);
        }
    }
}
