package io.cocache.spring.internal;

import io.cocache.internal.policy.Option;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Only {@code false} turns the starter off, so that a misspelt value reaches the parser and fails start-up. */
public final class EnabledCondition extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String key = Option.ENABLED.key();
        String text = context.getEnvironment().getProperty(key, "true").strip();
        return new ConditionOutcome(!isFalse(text), key + " is " + text);
    }

    private static boolean isFalse(String text) {
        try {
            return !Option.ENABLED.syntax().parse(text);
        } catch (IllegalArgumentException reportedWithTheOtherSettings) {
            return false;
        }
    }
}
