package io.cocache.spring.internal;

import io.cocache.internal.DeclarationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a wrong declaration or setting in a few lines, in place of a stack trace. */
final class DeclarationFailureAnalyzer extends AbstractFailureAnalyzer<DeclarationException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, DeclarationException cause) {
        return new FailureAnalysis(
                cause.getMessage(), "Change the CoCache declaration or setting as described above.", cause);
    }
}
