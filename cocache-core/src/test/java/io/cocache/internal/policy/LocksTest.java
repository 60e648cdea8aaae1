package io.cocache.internal.policy;

import static io.cocache.internal.policy.Shape.configuration;
import static io.cocache.internal.policy.Shape.customizer;
import static io.cocache.spec.PolicyField.ABSENT_TTL;
import static io.cocache.spec.PolicyField.LOCAL_MAX_AGE;
import static io.cocache.spec.PolicyField.TTL;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.cocache.codec.CompressingCodec;
import io.cocache.spec.CacheSpec;
import io.cocache.spec.CacheSpecCustomizer;
import io.cocache.spec.LayoutField;
import io.cocache.spec.Locks;
import io.cocache.spec.PolicyReport;
import io.cocache.spec.PolicyReport.Setting;
import io.cocache.spec.PolicyReport.Unused;
import io.cocache.spec.PolicySource;
import io.cocache.spec.SpecBuilder;
import io.cocache.spec.ValueSpecBuilder;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LocksTest {
    private static final Locks LOCKS = Locks.builder()
            .lock(LOCAL_MAX_AGE, TTL)
            .lockLayout(LayoutField.values())
            .build();

    @Test
    void globalLayersSkipWhatIsLocked() {
        PolicyReport report = locked(configuration(
                "defaults.cache.local-max-age=9s",
                "overrides.cache.local-max-age=8s",
                "overrides.cache.absent-ttl=7s",
                "key-prefix=app:"));

        assertThat(report.fields())
                .containsEntry(LOCAL_MAX_AGE, new Setting("5m", PolicySource.LOCKED))
                .containsEntry(ABSENT_TTL, new Setting("7s", PolicySource.OVERRIDES));
        assertThat(report.keyPrefix()).isEqualTo(new Setting("cocache:", PolicySource.LOCKED));
        assertThat(report.skippedConfiguration())
                .extracting(Unused::key)
                .containsExactly(
                        "cocache.defaults.cache.local-max-age",
                        "cocache.overrides.cache.local-max-age",
                        "cocache.key-prefix");
    }

    @Test
    void aCachesOwnEntryMustUnlockFirst() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> locked(configuration("caches.users.local-max-age=9s", "caches.users.unlock=ttl")))
                .withMessageContainingAll("Cache 'users'", "list local-max-age in cocache.caches.[users].unlock");

        PolicyReport report = locked(configuration(
                "caches.users.local-max-age=9s",
                "caches.users.key-prefix=app:",
                "caches.users.unlock[0]=LOCAL_MAX_AGE",
                "caches.users.unlock[1]=key-prefix, absent-ttl"));

        assertThat(report.fields()).containsEntry(LOCAL_MAX_AGE, new Setting("9s", PolicySource.UNLOCKED));
        assertThat(report.keyPrefix()).isEqualTo(new Setting("app:", PolicySource.UNLOCKED));
        assertThat(report.warnings()).hasSize(2).allMatch(warning -> warning.contains("lifts the lock"));
        assertThat(report.ignoredConfiguration())
                .extracting(Unused::reason)
                .containsExactly("absent-ttl is not locked");
    }

    @Test
    void aCustomizerMayChangeNeitherWhatIsLockedNorTheSource() {
        Map<String, Consumer<SpecBuilder<?, ?, ?>>> changes = Map.of(
                "local-max-age", spec -> spec.updatePolicy(policy -> policy.localMaxAge(ofSeconds(9))),
                "ttlOf", spec -> ((ValueSpecBuilder<?, ?, ?>) spec).ttlOf((key, value) -> ofSeconds(9)),
                "key-prefix", spec -> spec.keyPrefix("app:"),
                "namespace", spec -> spec.namespace("people"),
                "key-encoder", spec -> spec.keyEncoder(Object::toString),
                "codec", spec -> compress((ValueSpecBuilder<?, ?, ?>) spec),
                "the source", spec -> ((CacheSpec.Builder<?, ?>) spec).loader(key -> null));

        changes.forEach((what, change) -> assertThatIllegalArgumentException()
                .isThrownBy(() -> locked(Configuration.NONE, customizer(change)))
                .withMessageContainingAll("Cache 'users'", "the customizer", "changed " + what));
    }

    @Test
    void customizersRunInOrderAndSeeTheLayersBelow() {
        CacheSpecCustomizer doubling = customizer(spec -> spec.updatePolicy(
                policy -> policy.absentTtl(spec.policy().absentTtl().multipliedBy(2))));
        CacheSpecCustomizer adding = customizer(spec -> spec.updatePolicy(
                policy -> policy.absentTtl(spec.policy().absentTtl().plusSeconds(1))));
        CacheSpecCustomizer forAnother = new CacheSpecCustomizer() {
            @Override
            public boolean supports(String cacheName) {
                return !cacheName.equals("users");
            }

            @Override
            public void customize(CacheSpec.Builder<?, ?> spec) {
                throw new AssertionError();
            }
        };

        assertThat(locked(configuration("defaults.cache.absent-ttl=7s"), doubling, forAnother, adding)
                        .fields())
                .containsEntry(ABSENT_TTL, new Setting("15s", PolicySource.CUSTOMIZER));
    }

    @Test
    void theConfiguredPrefixesBeatTheDeclaredOne() {
        SpecBuilder<String, String, ?> builder = Shape.STORE.builder();
        builder.keyPrefix("declared:");

        assertThat(Shape.define(builder, Locks.none(), Configuration.NONE).keyPrefix())
                .isEqualTo("declared:");
        assertThat(Shape.define(builder, Locks.none(), configuration("key-prefix=app:"))
                        .keyPrefix())
                .isEqualTo("app:");
        assertThat(Shape.define(builder, Locks.none(), configuration("key-prefix=app:", "caches.users.key-prefix=own:"))
                        .keyPrefix())
                .isEqualTo("own:");
    }

    private static <V> void compress(ValueSpecBuilder<?, V, ?> spec) {
        spec.codec(CompressingCodec.of(spec.codec(), 0));
    }

    private static PolicyReport locked(Configuration configuration, CacheSpecCustomizer... customizers) {
        return Shape.define(Shape.CACHE.builder(), LOCKS, configuration, customizers)
                .report();
    }
}
