package io.cocache.internal.remote;

import io.cocache.internal.port.PortException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The backend's answer about one key, or the reason why there is none. */
public final class Reply<T> {
    private final @Nullable T answer;
    private final @Nullable PortException failure;

    Reply(@Nullable T answer, @Nullable Throwable failure) {
        this.answer = answer;
        this.failure = failure == null ? null : PortException.from(failure);
    }

    /** Futures that never fail, one for each of a port's. */
    public static <T> List<CompletableFuture<Reply<T>>> each(List<CompletableFuture<T>> requests) {
        List<CompletableFuture<Reply<T>>> replies = new ArrayList<>(requests.size());
        for (CompletableFuture<T> request : requests) {
            replies.add(request.handle(Reply::new));
        }
        return replies;
    }

    public <R> Reply<R> map(Function<T, R> function) {
        return new Reply<>(answer == null ? null : function.apply(answer), failure);
    }

    public @Nullable PortException failure() {
        return failure;
    }

    /** The answer, for a caller that has seen no {@link #failure}. */
    public T answer() {
        if (answer == null) {
            throw new IllegalStateException("The request failed", failure);
        }
        return answer;
    }
}
