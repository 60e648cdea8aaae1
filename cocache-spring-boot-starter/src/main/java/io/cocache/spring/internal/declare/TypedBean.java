package io.cocache.spring.internal.declare;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/**
 * A bean that implements a generic interface, as far as that is known without creating it.
 *
 * @param arguments empty if neither its definition nor its class tells them
 */
record TypedBean(String name, Class<?> generic, List<ResolvableType> arguments) {

    static List<TypedBean> all(Class<?> generic, ConfigurableListableBeanFactory beans) {
        return Arrays.stream(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, generic))
                .filter(name -> !beans.containsBeanDefinition(name)
                        || beans.getMergedBeanDefinition(name).isAutowireCandidate())
                .map(name -> of(name, generic, beans))
                .toList();
    }

    static TypedBean of(String name, Class<?> generic, ConfigurableListableBeanFactory beans) {
        ResolvableType actual = ResolvableType.forClass(beans.getType(name));
        List<ResolvableType> arguments = Generics.argumentsOf(declaredType(name, beans), generic);
        return new TypedBean(name, generic, arguments.isEmpty() ? Generics.argumentsOf(actual, generic) : arguments);
    }

    /** The type with its generics, such as a {@code @Bean} method's return type. */
    static ResolvableType declaredType(String name, ConfigurableListableBeanFactory beans) {
        if (beans.containsBeanDefinition(name)) {
            return beans.getMergedBeanDefinition(name).getResolvableType();
        }
        return !beans.containsLocalBean(name)
                        && beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent
                ? declaredType(name, parent)
                : ResolvableType.forClass(beans.getType(name));
    }

    static String names(List<TypedBean> beans) {
        return beans.stream().map(bean -> "'" + bean.name + "'").collect(Collectors.joining(" and "));
    }

    boolean has(ResolvableType... wanted) {
        return Generics.same(arguments, List.of(wanted));
    }

    @Override
    public String toString() {
        return "the bean '" + name + "' is a " + describe(generic, arguments.toArray(ResolvableType[]::new));
    }

    static String describe(Class<?> generic, ResolvableType... arguments) {
        return Arrays.stream(arguments)
                .map(ResolvableType::toString)
                .collect(Collectors.joining(", ", generic.getSimpleName() + "<", ">"));
    }
}
