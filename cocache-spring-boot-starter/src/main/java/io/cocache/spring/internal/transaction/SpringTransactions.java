package io.cocache.spring.internal.transaction;

import io.cocache.internal.engine.Bridge;
import io.cocache.internal.engine.Bridge.Changes;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows Spring's thread-bound transactions. It listens to every transaction manager bean, because even a transaction
 * that touches no cache can roll back the rows that a cached method is about to return.
 */
final class SpringTransactions extends TransactionTracker implements BeanPostProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(SpringTransactions.class);
    private static final Set<Integer> BEGINNING = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRED,
            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
            TransactionDefinition.PROPAGATION_NESTED);

    @SuppressWarnings("ThreadLocalUsage") // one for each application context
    private final ThreadLocal<@Nullable Consumer<DeferredWork>> forNextTransaction = new ThreadLocal<>();

    private final ObjectProvider<TransactionAttributeSource> attributes;

    SpringTransactions(ObjectProvider<TransactionAttributeSource> attributes) {
        this.attributes = attributes;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof PlatformTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
            Collection<TransactionExecutionListener> present = manager.getTransactionExecutionListeners();
            List<TransactionExecutionListener> listeners = new ArrayList<>(present); // which may be immutable
            listeners.add(new TransactionExecutionListener() {
                @Override
                public void afterBegin(TransactionExecution transaction, @Nullable Throwable beginFailure) {
                    join(beginFailure == null);
                }
            });
            manager.setTransactionExecutionListeners(listeners);
        } else if (bean instanceof ConfigurableTransactionManager) {
            LOG.warn(
                    "Caches do not follow the reactive transactions of '{}'. Keep cached calls outside them, or rows"
                            + " that are not committed could be cached.",
                    beanName);
        }
        return bean;
    }

    private void join(boolean begun) {
        Consumer<DeferredWork> waiting = forNextTransaction.get();
        forNextTransaction.remove();
        DeferredWork work = begun ? currentWork() : null;
        if (work != null && waiting != null) {
            waiting.accept(work);
        }
    }

    @Override
    public boolean isBegunBy(Method method, Class<?> targetClass) {
        return attributes.stream().anyMatch(source -> {
            TransactionAttribute attribute = source.getTransactionAttribute(method, targetClass);
            return attribute != null && BEGINNING.contains(attribute.getPropagationBehavior());
        });
    }

    @Override
    public void repeatInNextTransaction(Bridge<?, ?> cache, Changes changes) {
        Consumer<DeferredWork> earlier = forNextTransaction.get();
        Consumer<DeferredWork> defer = work -> work.defer(cache, changes);
        forNextTransaction.set(earlier == null ? defer : earlier.andThen(defer));
    }

    @Override
    @Nullable
    DeferredWork currentWork() {
        if (!TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.isActualTransactionActive()) {
            return null;
        }
        if (TransactionSynchronizationManager.getResource(this) instanceof Participant known && !known.completed) {
            return known.work.isOpen() ? known.work : null; // closed while other after-commit callbacks run
        }
        Participant participant = new Participant();
        TransactionSynchronizationManager.registerSynchronization(participant);
        participant.resume();
        return participant.work;
    }

    /** Bound to the thread while its transaction is the current one. */
    private final class Participant implements TransactionSynchronization {
        final DeferredWork work = new DeferredWork(TransactionSynchronizationManager.isCurrentTransactionReadOnly());

        /** JTA may complete a transaction on another thread, which leaves this bound to the first. */
        volatile boolean completed;

        /** First, so that other callbacks and transactional event listeners read fresh values. */
        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public void suspend() {
            TransactionSynchronizationManager.unbindResourceIfPossible(SpringTransactions.this);
        }

        @Override
        public void resume() {
            suspend();
            TransactionSynchronizationManager.bindResource(SpringTransactions.this, this);
        }

        @Override
        public void savepoint(Object savepoint) {
            work.savepoint(savepoint);
        }

        @Override
        public void savepointRollback(Object savepoint) {
            record(rollbacks);
            work.rollBackTo(savepoint);
        }

        @Override
        public void afterCommit() {
            end(true);
        }

        @Override
        public void afterCompletion(int status) {
            completed = true;
            suspend();
            end(status == STATUS_COMMITTED);
        }

        private void end(boolean committed) {
            if (work.isOpen()) {
                record(committed ? commits : rollbacks);
                work.end(committed);
            }
        }

        private void record(Endings endings) {
            if (!work.readOnly()) {
                endings.record();
            }
        }
    }
}
