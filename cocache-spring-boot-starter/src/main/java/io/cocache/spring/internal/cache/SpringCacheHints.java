package io.cocache.spring.internal.cache;

import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Tells a native image of the results of a bean's cached methods, which Jackson reads and writes. */
final class SpringCacheHints implements BeanRegistrationAotProcessor {
    private final CacheOperationSource operations = new AnnotationCacheOperationSource(false);

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        Class<?> type = ClassUtils.getUserClass(bean.getBeanClass());
        if (type == CoCacheManager.class) {
            return (context, code) -> context.getRuntimeHints()
                    .reflection()
                    .registerField(SpringKeys.ARGUMENTS)
                    .registerType(TypeReference.of(EventLoops.SCHEDULERS));
        }
        if (!operations.isCandidateClass(type)) {
            return null;
        }
        Type[] results = Arrays.stream(
                        ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
                .filter(method -> operations.hasCacheOperations(method, type))
                .map(method -> ResultShape.of(method, type).value())
                .filter(Objects::nonNull)
                .map(ResolvableType::getType)
                .toArray(Type[]::new);
        return results.length == 0
                ? null
                : (context, code) -> new BindingReflectionHintsRegistrar()
                        .registerReflectionHints(context.getRuntimeHints().reflection(), results);
    }
}
