package io.cocache.internal.read;

import io.cocache.internal.key.Key;
import io.cocache.internal.local.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** A batch's keys, and the answer to each so far. */
record Answers<K, V>(List<Key<K>> keys, List<Answer<V>> answers) {
    /** Replaces the answers that will not do with those of one further step, which gets them all at once. */
    CompletableFuture<List<Answer<V>>> redo(
            Predicate<Answer<V>> willNotDo, Function<Answers<K, V>, CompletableFuture<List<Answer<V>>>> step) {
        List<Integer> places = new ArrayList<>();
        for (int i = 0; i < answers.size(); i++) {
            if (willNotDo.test(answers.get(i))) {
                places.add(i);
            }
        }
        if (places.isEmpty()) {
            return CompletableFuture.completedFuture(answers);
        }
        Answers<K, V> part = new Answers<>(
                places.stream().map(keys::get).toList(),
                places.stream().map(answers::get).toList());
        return step.apply(part).thenApply(better -> {
            List<Answer<V>> merged = new ArrayList<>(answers);
            for (int i = 0; i < places.size(); i++) {
                merged.set(places.get(i), better.get(i));
            }
            return merged;
        });
    }
}
