package io.cocache.redis.internal;

import io.cocache.internal.port.Subscription;
import io.cocache.internal.time.Time;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The channels that share one {@link Subscriber} and one {@link Heartbeat}. It replaces the subscriber whenever a
 * message may have been lost, and the new confirmations reset the caches.
 *
 * <p>Only one round of the heartbeat runs at a time, so a later beat cannot cover up the loss of an earlier one.
 *
 * <p>On Cluster, other primaries' messages come over the cluster's bus, which drops them unseen when a node is cut off.
 * So a primary that missed a round or was replaced leaves a <em>gap</em>, and the caches are reset before the next proof.
 */
final class Feed implements Subscriber.Owner, Heartbeat.Outcome {
    static final int EVERY_SLOT = -1;

    private static final Logger log = LoggerFactory.getLogger(Feed.class);

    /**
     * What all feeds of a backend work with.
     *
     * @param patienceNanos how long a confirmation or a beat may take
     */
    record Context(Loop loop, Deployment deployment, Servers servers, Announcer announcer, long patienceNanos) {}

    private final Context context;
    private final int slot;
    private final Topic beats;
    private final Map<String, Topic> topics = new LinkedHashMap<>();
    private @Nullable Subscriber subscriber;
    private @Nullable Heartbeat round;
    private Time.@Nullable Timer pause;
    private @Nullable String problem;
    private List<Address> lastSources = List.of();
    private boolean gap;
    private int failures;
    private boolean closed;

    /** The slot is that of all its channels if they are sharded across a cluster, and otherwise {@link #EVERY_SLOT}. */
    Feed(Context context, String beatChannel, int slot) {
        this.context = context;
        this.slot = slot;
        beats = new Topic(beatChannel);
    }

    void add(String channel, Topic.Hold hold) {
        topics.computeIfAbsent(channel, Topic::new).add(hold, problem);
        if (pause != null && problem != null) {
            hold.report(problem);
        }
        mend();
    }

    /** Returns whether the feed has no listener left. */
    boolean remove(String channel, Topic.Hold hold) {
        Topic topic = topics.get(channel);
        if (topic != null && topic.remove(hold)) {
            topics.remove(channel);
            if (subscriber != null) {
                subscriber.unsubscribe(channel);
            }
        }
        return topics.isEmpty();
    }

    /** The servers whose announcements this feed carries. */
    private List<Address> sources() {
        Topology topology = context.servers.topology();
        if (slot == EVERY_SLOT) {
            return topology.primaries();
        }
        Address owner = topology.primaryOf(slot);
        return owner == null ? List.of() : List.of(owner);
    }

    /** Takes the next step towards confirmed subscriptions on a primary, and then sends a heartbeat. */
    void mend() {
        if (closed || pause != null) {
            return;
        }
        List<Address> sources = sources();
        if (subscriber == null) {
            connect(sources);
        } else if (!sources.contains(subscriber.address)) {
            subscriber.lose("its server is no longer the primary");
        } else if (subscriber.isOpen()) {
            Subscriber open = subscriber;
            subscribe(open, beats);
            List.copyOf(topics.values()).forEach(topic -> subscribe(open, topic));
            if (round == null && beats.isConfirmed()) {
                gap |= !sources.containsAll(lastSources);
                lastSources = sources;
                round = new Heartbeat(context.loop, context.patienceNanos, this);
                round.send(context.announcer, sources, beats.channel);
            }
        }
    }

    private void connect(List<Address> sources) {
        if (sources.isEmpty()) {
            lost(context.servers.topology().problem());
            return;
        }
        List<Address> up = new ArrayList<>(sources);
        up.removeIf(source -> !context.servers.isUp(source));
        List<Address> choices = up.isEmpty() ? sources : up;
        Address chosen = choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
        subscriber = new Subscriber(
                context.loop,
                chosen.like(context.deployment.first()),
                context.announcer.isSharded(),
                context.patienceNanos,
                this);
    }

    /** One request can lose the connection at once. The topics after it are then left for the next connection. */
    private void subscribe(Subscriber open, Topic topic) {
        if (open.isOpen() && topic.request()) {
            open.subscribe(topic.channel, () -> confirmed(topic), refusal -> refused(open, topic, refusal));
        }
    }

    private void confirmed(Topic topic) {
        topic.confirm(problem);
        if (topic.equals(beats)) {
            mend();
        }
    }

    private void refused(Subscriber open, Topic topic, Failure refusal) {
        String why =
                "Redis at " + open.address + " refused a subscription to " + topic.channel + ": " + refusal.summary();
        if (!refusal.is("NOPERM")) {
            open.lose(why);
        } else if (topic.fail(why)) { // the other channels go on, and this one is tried again at each heartbeat
            log.warn("{}", why);
        }
        if (topic.equals(beats)) {
            report(why);
        }
    }

    void suspect(Address server, String why) {
        if (subscriber != null && subscriber.address.equals(server)) {
            subscriber.lose(why);
        }
    }

    @Override
    public void opened() {
        mend();
    }

    @Override
    public void message(String channel, byte[] message) {
        Topic topic = topics.get(channel);
        if (topic != null) {
            topic.tell(listener -> listener.message(message));
        } else if (round != null && channel.equals(beats.channel)) {
            round.arrived(message);
        }
    }

    @Override
    public void lost(String cause) {
        String why = "invalidations do not arrive: " + cause;
        if (failures == 0 && !closed) {
            log.warn("On {}, {}. Subscribing again.", topics.keySet(), why);
        }
        subscriber = null;
        lastSources = List.of();
        gap = false;
        if (round != null) {
            round.cancel();
            round = null;
        }
        problem = why;
        beats.fail(why);
        List.copyOf(topics.values()).forEach(topic -> topic.fail(why));
        if (!closed) {
            context.servers.topology().doubt();
            pause = context.loop.backOff(failures++, () -> {
                pause = null;
                mend();
            });
        }
    }

    @Override
    public void proven(long sentAtNanos) {
        round = null;
        if (failures > 0) {
            log.info("Invalidations on {} arrive again", topics.keySet());
        }
        failures = 0;
        for (Topic topic : List.copyOf(topics.values())) {
            if (gap) {
                topic.tell(Subscription.Listener::subscribed);
            }
            topic.tell(listener -> listener.heartbeat(sentAtNanos));
        }
        gap = false;
        report(null);
    }

    @Override
    public void unproven(String why) {
        round = null;
        gap |= lastSources.size() > 1;
        report("the heartbeat fails: " + why);
    }

    @Override
    public void missing(String why) {
        if (subscriber != null) {
            subscriber.lose(why);
        }
    }

    private void report(@Nullable String current) {
        problem = current;
        List.copyOf(topics.values()).forEach(topic -> topic.report(current));
    }

    void close() {
        closed = true;
        if (subscriber != null) {
            subscriber.lose("the backend was closed");
        } else {
            lost("the backend was closed");
        }
    }
}
