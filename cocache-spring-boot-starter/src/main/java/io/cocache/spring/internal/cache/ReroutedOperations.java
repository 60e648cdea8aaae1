package io.cocache.spring.internal.cache;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.BasicOperation;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.MethodClassKey;

/**
 * An operation that names a {@code cacheManager} or a {@code cacheResolver} would pass by {@link CoCacheResolver}, and
 * fill without a fence. This hands Spring the same operation without that attribute, and remembers the original.
 */
final class ReroutedOperations implements CacheOperationSource {
    private final CacheOperationSource source;
    private final Map<MethodClassKey, Collection<CacheOperation>> rerouted = new ConcurrentHashMap<>();
    private final Map<BasicOperation, CacheOperation> originals = new ConcurrentHashMap<>();

    ReroutedOperations(CacheOperationSource source) {
        this.source = source;
    }

    /** Null for an operation that names neither. */
    @Nullable
    CacheOperation originalOf(BasicOperation operation) {
        return originals.get(operation);
    }

    @Override
    public boolean isCandidateClass(Class<?> targetClass) {
        return source.isCandidateClass(targetClass);
    }

    @Override
    public @Nullable Collection<CacheOperation> getCacheOperations(Method method, @Nullable Class<?> targetClass) {
        Collection<CacheOperation> operations = source.getCacheOperations(method, targetClass);
        if (operations != null) {
            for (CacheOperation operation : operations) {
                if (namesABean(operation)) {
                    return rerouted.computeIfAbsent(
                            new MethodClassKey(method, targetClass),
                            key -> operations.stream().map(this::reroute).toList());
                }
            }
        }
        return operations;
    }

    private static boolean namesABean(CacheOperation operation) {
        return !operation.getCacheManager().isEmpty()
                || !operation.getCacheResolver().isEmpty();
    }

    private CacheOperation reroute(CacheOperation original) {
        CacheOperation.Builder builder = namesABean(original) ? builderLike(original) : null;
        if (builder == null) {
            return original;
        }
        // Operations are equal if their texts are, so the name keeps what the attributes lose.
        builder.setName(original.getName() + " via " + original.getCacheResolver() + original.getCacheManager());
        builder.setCacheNames(original.getCacheNames().toArray(String[]::new));
        builder.setKey(original.getKey());
        builder.setKeyGenerator(original.getKeyGenerator());
        builder.setCondition(original.getCondition());
        CacheOperation operation = builder.build();
        originals.put(operation, original);
        return operation;
    }

    private static CacheOperation.@Nullable Builder builderLike(CacheOperation original) {
        if (original instanceof CacheableOperation cacheable) {
            CacheableOperation.Builder builder = new CacheableOperation.Builder();
            builder.setUnless(cacheable.getUnless() == null ? "" : cacheable.getUnless());
            builder.setSync(cacheable.isSync());
            return builder;
        } else if (original instanceof CachePutOperation put) {
            CachePutOperation.Builder builder = new CachePutOperation.Builder();
            builder.setUnless(put.getUnless() == null ? "" : put.getUnless());
            return builder;
        } else if (original instanceof CacheEvictOperation evict) {
            CacheEvictOperation.Builder builder = new CacheEvictOperation.Builder();
            builder.setCacheWide(evict.isCacheWide());
            builder.setBeforeInvocation(evict.isBeforeInvocation());
            return builder;
        }
        return null;
    }
}
