package io.cocache.spring.internal.cache;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@CacheConfig("names")
class People {
    private final PeopleTable table;

    People(PeopleTable table) {
        this.table = table;
    }

    @Cacheable
    public String name(long id) {
        return table.name(id);
    }

    @Transactional
    @CacheEvict(key = "#p0")
    public void rename(long id, String name) {
        table.setName(id, name);
    }

    @Transactional
    @CacheEvict(key = "#p0", beforeInvocation = true)
    public void evictThen(long id, Runnable body) {
        body.run();
    }

    @Transactional
    @CacheEvict(key = "#p0")
    public void evictAfter(long id, Runnable body) {
        body.run();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CacheEvict(key = "#p0", beforeInvocation = true)
    public void evictThenInNewTransaction(long id, Runnable body) {
        body.run();
    }

    @Transactional
    @CacheEvict(allEntries = true)
    public void evictAll() {}

    @Transactional
    @CachePut(key = "#p0")
    public String put(long id, Supplier<String> body) {
        return body.get();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CachePut(key = "#p0")
    public String putInNewTransaction(long id, Supplier<String> body) {
        return body.get();
    }

    @Transactional
    @Cacheable(key = "#p0")
    public String load(long id, Supplier<String> body) {
        return body.get();
    }

    @Transactional
    @Cacheable(key = "#p0", sync = true)
    public String loadOnce(long id, Supplier<String> body) {
        return body.get();
    }

    @Transactional
    @Cacheable(key = "#p0")
    public CompletableFuture<String> loadLater(long id, Supplier<String> body) {
        return CompletableFuture.completedFuture(body.get());
    }

    @Transactional
    @Cacheable(key = "#p0", sync = true)
    public CompletableFuture<String> loadOnceLater(long id, Supplier<String> body) {
        return CompletableFuture.completedFuture(body.get());
    }

    @Cacheable("snapshots")
    public String snapshot(long id) {
        return table.name(id);
    }

    @Cacheable("typed-names")
    public String typedName(long id) {
        return table.name(id);
    }
}
