package io.cocache.internal.remote;

import io.cocache.internal.CacheName;
import io.cocache.internal.format.Content;
import io.cocache.internal.local.Answer;
import io.cocache.internal.local.Fact;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads for a {@code SetStore}, which accepts a set or nothing. */
public final class SetInterpreter<E> implements Interpreter<Set<E>> {
    private final CacheName name;
    private final Payloads<E> payloads;
    private final Lifetimes lifetimes;
    private final Oddities oddities;

    public SetInterpreter(CacheName name, Payloads<E> payloads, Lifetimes lifetimes, Oddities oddities) {
        this.name = name;
        this.payloads = payloads;
        this.lifetimes = lifetimes;
        this.oddities = oddities;
    }

    @Override
    public CompletableFuture<List<Reply<Content>>> read(Remote remote, List<String> keys) {
        return remote.readSets(keys);
    }

    @Override
    public Answer<Set<E>> interpret(Content content, long sentAtNanos) {
        if (content instanceof Content.Members members) {
            return decode(members, sentAtNanos);
        }
        if (content instanceof Content.Entry) {
            oddities.typeMismatch(content);
        }
        return content instanceof Content.Nothing
                ? lifetimes.copy(Fact.absent(), Content.FOREVER, false, sentAtNanos)
                : Interpreter.foreign(name, content);
    }

    private Answer<Set<E>> decode(Content.Members members, long sentAtNanos) {
        Set<E> set = new HashSet<>();
        long bytes = 0;
        try {
            for (byte[] element : members.elements()) {
                set.add(payloads.decode(element));
                bytes += element.length;
            }
        } catch (Exception e) { // a Kotlin codec may throw checked ones
            return Interpreter.unreadable(members, oddities.undecodable(e), e, Answer.Remedy.LEAVE);
        }
        int weight = (int) Math.min(bytes, Integer.MAX_VALUE);
        Fact<Set<E>> fact = new Fact<>(set.isEmpty() ? null : Collections.unmodifiableSet(set), false, 0, weight);
        return lifetimes.copy(fact, members.remainingMillis(), false, sentAtNanos);
    }
}
