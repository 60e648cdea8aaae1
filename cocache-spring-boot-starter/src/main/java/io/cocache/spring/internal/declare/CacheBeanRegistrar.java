package io.cocache.spring.internal.declare;

import io.cocache.internal.CacheType;
import io.cocache.internal.DeclarationException;
import io.cocache.runtime.CoCacheFactory;
import io.cocache.spec.CacheSpec;
import io.cocache.spec.SetStoreSpec;
import io.cocache.spec.Spec;
import io.cocache.spec.StoreSpec;
import io.cocache.spec.VersionedCacheSpec;
import io.cocache.spec.VersionedStoreSpec;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ResolvableType;

/**
 * Defines a bean for each listed interface and each spec bean, from their types alone. It does so at every start, also
 * after ahead-of-time processing, since generated code could not name an interface that is not public.
 */
public final class CacheBeanRegistrar implements BeanDefinitionRegistryPostProcessor {
    private static final String SPEC_SUFFIX = "Spec";
    private static final Map<Class<?>, CacheType> TYPE_OF_SPEC = Map.of(
            CacheSpec.class, CacheType.CACHE,
            VersionedCacheSpec.class, CacheType.VERSIONED_CACHE,
            StoreSpec.class, CacheType.STORE,
            VersionedStoreSpec.class, CacheType.VERSIONED_STORE,
            SetStoreSpec.class, CacheType.SET_STORE);

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        ConfigurableListableBeanFactory beans = (ConfigurableListableBeanFactory) registry;
        for (Class<?> declared : EnabledCaches.in(beans)) {
            defineInterface(DeclaredInterface.of(declared), beans);
        }
        for (String specBean : beans.getBeanNamesForType(Spec.class, true, false)) {
            defineSpec(specBean, beans);
        }
    }

    private static void defineInterface(DeclaredInterface declared, ConfigurableListableBeanFactory beans) {
        Supplier<Object> cache = () ->
                beans.getBean(CoCacheFactory.class).create(declared.type(), new InterfaceSpec(declared, beans).build());
        define(
                declared.name(),
                ResolvableType.forClass(declared.type()),
                cache,
                declared.type().getName(),
                beans);
    }

    private static void defineSpec(String specBean, ConfigurableListableBeanFactory beans) {
        String name = specBean.endsWith(SPEC_SUFFIX) && !specBean.equals(SPEC_SUFFIX)
                ? specBean.substring(0, specBean.length() - SPEC_SUFFIX.length())
                : specBean + "Cache";
        ResolvableType spec = TypedBean.declaredType(specBean, beans);
        CacheType type = TYPE_OF_SPEC.get(spec.toClass());
        if (type == null || Generics.argumentsOf(spec, spec.toClass()).isEmpty()) {
            throw DeclarationException.of(
                    name,
                    "the bean '" + specBean + "' is declared as " + spec
                            + ", which does not tell the type of the cache,"
                            + " its keys and its values. Write all three, as in CacheSpec<String, Product>.");
        }
        Supplier<Object> cache = () -> beans.getBean(CoCacheFactory.class).create((Spec<?, ?>) beans.getBean(specBean));
        RootBeanDefinition definition = define(
                name,
                ResolvableType.forClassWithGenerics(type.api(), spec.getGenerics()),
                cache,
                "the bean '" + specBean + "'",
                beans);
        definition.setDependsOn(specBean);
        definition.setPrimary(beans.getMergedBeanDefinition(specBean).isPrimary());
    }

    private static RootBeanDefinition define(
            String name, ResolvableType type, Supplier<?> cache, String origin, ConfigurableListableBeanFactory beans) {
        BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
        if (registry.isBeanNameInUse(name)) {
            throw DeclarationException.of(
                    name, origin + " needs the bean name '" + name + "', which is taken. Rename one of the two.");
        }
        RootBeanDefinition definition = new RootBeanDefinition(type.toClass());
        definition.setTargetType(type);
        definition.setInstanceSupplier(cache);
        definition.setLazyInit(false);
        definition.setResourceDescription(origin);
        definition.setAttribute(BeanRegistrationAotProcessor.IGNORE_REGISTRATION_ATTRIBUTE, true);
        registry.registerBeanDefinition(name, definition);
        return definition;
    }
}
