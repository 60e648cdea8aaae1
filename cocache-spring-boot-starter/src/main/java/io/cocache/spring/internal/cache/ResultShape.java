package io.cocache.spring.internal.cache;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * What a cached method returns, taken apart.
 *
 * @param value the type that is stored
 * @param async whether the result comes later, so that no cache call for it may block
 * @param asyncOptional whether what comes later is an {@code Optional}, which Spring does not unwrap by itself
 */
record ResultShape(Method method, ResolvableType value, boolean async, boolean asyncOptional) {
    static ResultShape of(Method called, Class<?> targetClass) {
        Method method = AopUtils.getMostSpecificMethod(called, targetClass);
        Type declared = new MethodParameter(method, -1).getGenericParameterType();
        ResolvableType type = ResolvableType.forType(GenericTypeResolver.resolveType(declared, targetClass));
        boolean async = KotlinDetector.isSuspendingFunction(method);
        ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(type.toClass());
        if (adapter != null) {
            async = true;
            ResolvableType element = type.as(adapter.getReactiveType()).getGeneric();
            type = adapter.isMultiValue() ? ResolvableType.forClassWithGenerics(List.class, element) : element;
        }
        boolean optional = type.toClass() == Optional.class;
        type = optional ? type.getGeneric() : type;
        if (type.toClass().isPrimitive() && type.toClass() != void.class) {
            type = ResolvableType.forClass(ClassUtils.resolvePrimitiveIfNecessary(type.toClass()));
        }
        return new ResultShape(method, type, async, async && optional);
    }

    /** Whether the signature says enough to decode a value. */
    boolean tellsItsType() {
        Class<?> raw = value.toClass();
        return raw != Object.class && !ClassUtils.isVoidType(raw) && !hasOpenGenerics(value);
    }

    private static boolean hasOpenGenerics(ResolvableType type) {
        for (ResolvableType generic : type.getGenerics()) {
            if (generic.resolve() == null) {
                return true;
            }
        }
        return false;
    }
}
