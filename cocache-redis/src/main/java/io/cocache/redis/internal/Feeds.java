package io.cocache.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cocache.internal.format.Space;
import io.cocache.internal.port.Subscription;
import io.lettuce.core.cluster.SlotHash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A backend's {@link Feed}s: one for each key prefix, since a user's rights may end there, and with sharded channels on
 * Cluster one for each slot too. Each has a heartbeat channel of its own, {@code {keyPrefix}!beat:{random}}.
 */
final class Feeds implements Servers.Observer {
    private record Group(String keyPrefix, int slot) {}

    private final Feed.Context context;
    private final Map<Group, Feed> feeds = new HashMap<>();
    private boolean closed;

    Feeds(Feed.Context context) {
        this.context = context;
    }

    /** Any thread may call this. */
    Subscription subscribe(Space space, Subscription.Listener listener) {
        boolean bySlot = context.announcer().isSharded() && context.deployment().isCluster();
        Group group = new Group(space.keyPrefix(), bySlot ? slotOf(space.channel()) : Feed.EVERY_SLOT);
        String beatChannel = newBeatChannel(group);
        Topic.Hold hold = new Topic.Hold(listener, done -> context.loop().execute(() -> remove(group, space, done)));
        if (!context.loop().execute(() -> add(group, beatChannel, space, hold))) {
            hold.close();
        }
        return hold;
    }

    /** A sharded channel is in the group's slot, which takes 16,384 tries on average to hit. */
    private static String newBeatChannel(Group group) {
        while (true) {
            String channel = group.keyPrefix + "!beat:"
                    + Long.toHexString(ThreadLocalRandom.current().nextLong());
            if (group.slot == Feed.EVERY_SLOT || slotOf(channel) == group.slot) {
                return channel;
            }
        }
    }

    private static int slotOf(String channel) {
        return SlotHash.getSlot(channel.getBytes(UTF_8));
    }

    private void add(Group group, String beatChannel, Space space, Topic.Hold hold) {
        if (closed) {
            hold.close();
        } else {
            feeds.computeIfAbsent(group, absent -> new Feed(context, beatChannel, group.slot))
                    .add(space.channel(), hold);
        }
    }

    private void remove(Group group, Space space, Topic.Hold hold) {
        Feed feed = feeds.get(group);
        if (feed != null && feed.remove(space.channel(), hold)) {
            feeds.remove(group);
            feed.close();
        }
    }

    void beat() {
        List.copyOf(feeds.values()).forEach(Feed::mend);
    }

    @Override
    public void changed() {
        beat();
    }

    @Override
    public void suspect(Address server, String why) {
        List.copyOf(feeds.values()).forEach(feed -> feed.suspect(server, why));
    }

    void close() {
        closed = true;
        feeds.values().forEach(Feed::close);
        feeds.clear();
    }
}
