package io.cocache.spring.internal.cache;

import static io.cocache.spring.internal.cache.Instance.newId;
import static io.cocache.spring.internal.cache.PausedBody.onAnotherThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction stays open, with its rows in sight, while another manager runs one inside it. */
@ParameterizedClass
@EnumSource(Instance.class)
class TwoManagersTest {
    private final Instance here;
    private final People people;
    private final PeopleTable table;
    private final long id = newId();

    /** Where in the other manager's transaction a cache is used. */
    enum Place {
        READ_WRITE,
        READ_ONLY,
        UNSYNCHRONIZED,
        SECOND_LEVEL,
        SUSPENDED,
        AFTER_COMMIT
    }

    TwoManagersTest(Instance here) {
        this.here = here;
        this.people = here.bean(People.class);
        this.table = here.bean(PeopleTable.class);
    }

    @BeforeEach
    void insertRow() {
        table.setName(id, "old");
    }

    @ParameterizedTest
    @EnumSource
    void theOuterTransactionsRowsAreNeitherFilledNorPut(Place place) {
        here.transaction().executeWithoutResult(outer -> {
            table.setName(id, "uncommitted");
            in(place, () -> {
                assertThat(people.name(id)).isEqualTo("uncommitted");
                assertThat(here.typedNames().get(id)).isEqualTo("uncommitted");
                here.cache("texts").put(id, table.name(id));
            });
            assertNothingIsCached();
            outer.setRollbackOnly();
        });

        assertNothingIsCached();
    }

    @ParameterizedTest
    @EnumSource
    void anEvictionCoversTheOuterCommit(Place place) {
        here.transaction().executeWithoutResult(outer -> {
            table.setName(id, "new");
            in(place, () -> here.cache("names").evict(id));
            assertThat(onAnotherThread(() -> people.name(id)).join()).isEqualTo("old");
            assertThat(people.name(id)).isEqualTo("new");
        });

        assertThat(people.name(id)).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource
    void whatTheOuterTransactionEvictedIsReadFromTheSource(Place place) {
        people.name(id);
        people.name(id);

        here.transaction().executeWithoutResult(outer -> {
            people.rename(id, "new");
            in(place, () -> assertThat(people.name(id)).isEqualTo("new"));
        });
    }

    @Test
    void anOuterTransactionThatIsReadOnlyOrReallySuspendedStopsNoFill() {
        TransactionTemplate readOnly = here.transaction();
        readOnly.setReadOnly(true);
        readOnly.executeWithoutResult(outer -> in(Place.READ_WRITE, () -> people.name(id)));
        assertThat(here.cached("names", id)).isEqualTo("old");

        here.transaction().executeWithoutResult(outer -> {
            in(Place.READ_WRITE, () -> {});
            here.transaction(PROPAGATION_REQUIRES_NEW)
                    .executeWithoutResult(inner -> here.typedNames().get(id));
            assertThat(here.cached("typed-names", id)).isEqualTo("old");
        });
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    private void assertNothingIsCached() {
        assertThat(here.cached("names", id)).isNull();
        assertThat(here.cached("typed-names", id)).isNull();
        assertThat(here.cached("texts", id)).isNull();
    }

    private void in(Place place, Runnable action) {
        TransactionTemplate other =
                here.transactionOf(place == Place.UNSYNCHRONIZED ? "unsynchronized" : "otherDatabase");
        other.setReadOnly(place == Place.READ_ONLY);
        other.executeWithoutResult(inner -> {
            switch (place) {
                case SECOND_LEVEL -> inOtherDatabase(PROPAGATION_REQUIRES_NEW, action);
                case SUSPENDED -> inOtherDatabase(PROPAGATION_NOT_SUPPORTED, action);
                case AFTER_COMMIT ->
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            action.run();
                        }
                    });
                default -> action.run();
            }
        });
    }

    private void inOtherDatabase(int propagation, Runnable action) {
        TransactionTemplate template = here.transactionOf("otherDatabase");
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(status -> action.run());
    }
}
