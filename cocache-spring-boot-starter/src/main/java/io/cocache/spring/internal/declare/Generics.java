package io.cocache.spring.internal.declare;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.List;
import org.springframework.core.ResolvableType;

/** Reads type arguments in a form that can be compared, and handed to Jackson. */
public final class Generics {
    private Generics() {}

    /** The arguments that {@code type} gives to {@code generic}, or none unless all of them are concrete. */
    static List<ResolvableType> argumentsOf(ResolvableType type, Class<?> generic) {
        List<ResolvableType> arguments = List.of(type.as(generic).getGenerics());
        return arguments.stream().allMatch(argument -> argument.resolve() != null && !isOpen(argument))
                ? arguments.stream().map(Generics::plain).toList()
                : List.of();
    }

    static boolean same(List<ResolvableType> these, List<ResolvableType> those) {
        return names(these).equals(names(those));
    }

    private static List<String> names(List<ResolvableType> types) {
        return types.stream().map(type -> type.getType().getTypeName()).toList();
    }

    private static boolean isOpen(ResolvableType type) {
        return (type.getType() instanceof TypeVariable && type.resolve() == null)
                || (isParameterized(type) && Arrays.stream(type.getGenerics()).anyMatch(Generics::isOpen));
    }

    /**
     * Replaces variables with their values and wildcards with their bounds. Kotlin writes one and the same type as
     * {@code List<? extends T>} in a supertype and as {@code List<T>} in a return type.
     */
    public static ResolvableType plain(ResolvableType type) {
        return isParameterized(type)
                ? ResolvableType.forClassWithGenerics(
                        type.toClass(),
                        Arrays.stream(type.getGenerics()).map(Generics::plain).toArray(ResolvableType[]::new))
                : ResolvableType.forClass(type.toClass());
    }

    /** A raw type has generics too, which are its class's own variables. */
    private static boolean isParameterized(ResolvableType type) {
        return type.hasGenerics()
                && (type.getType() instanceof ParameterizedType
                        || !(type.getGeneric(0).getType() instanceof TypeVariable<?> variable
                                && variable.getGenericDeclaration().equals(type.toClass())));
    }
}
