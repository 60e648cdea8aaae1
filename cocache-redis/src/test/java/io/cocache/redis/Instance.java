package io.cocache.redis;

import io.cocache.Cache;
import io.cocache.Store;
import io.cocache.codec.StringCodec;
import io.cocache.runtime.CacheRuntime;
import io.cocache.spec.CacheSpec;
import io.cocache.spec.StoreSpec;
import java.util.Map;

/** One process of an application: a backend and a runtime, whose caches have the default policies. */
record Instance(RedisBackend backend, CacheRuntime runtime) implements AutoCloseable {

    static Instance of(RedisBackend.Builder settings) {
        var backend = settings.build();
        return new Instance(backend, CacheRuntime.builder().backend(backend).build());
    }

    Cache<String, String> cache(String name, Map<String, String> source) {
        return runtime.create(CacheSpec.<String, String>builder(name)
                .codec(StringCodec.INSTANCE)
                .loader(source::get)
                .build());
    }

    Store<String, String> store(String name) {
        return runtime.create(StoreSpec.<String, String>builder(name)
                .codec(StringCodec.INSTANCE)
                .build());
    }

    @Override
    public void close() {
        runtime.close();
        backend.close();
    }
}
