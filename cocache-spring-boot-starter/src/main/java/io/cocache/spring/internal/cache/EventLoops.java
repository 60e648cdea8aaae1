package io.cocache.spring.internal.cache;

import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;

/** Tells the threads that Reactor forbids to block, if Reactor is there. */
final class EventLoops {
    static final String SCHEDULERS = "reactor.core.scheduler.Schedulers";

    private static final boolean REACTOR = ClassUtils.isPresent(SCHEDULERS, EventLoops.class.getClassLoader());

    private EventLoops() {}

    static boolean runThisThread() {
        return REACTOR && Schedulers.isInNonBlockingThread();
    }
}
