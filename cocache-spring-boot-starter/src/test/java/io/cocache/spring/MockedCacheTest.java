package io.cocache.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import io.cocache.Cache;
import io.cocache.runtime.CacheRuntime;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig
@DirtiesContext
@TestPropertySource(properties = {"cocache.backend=memory", "cocache.caches.Names.ttl=1m"})
class MockedCacheTest {
    interface Names extends Cache<Long, String> {}

    @Configuration(proxyBeanMethods = false)
    @EnableCoCache(caches = Names.class)
    @ImportAutoConfiguration(CoCacheAutoConfiguration.class)
    static class Application {}

    @MockitoBean
    Names names;

    @Test
    void aMockNeedsNoLoaderAndTheSettingsOfItsCacheFailNothing(
            @Autowired Cache<Long, String> injected, @Autowired CacheRuntime runtime) {
        when(names.get(1L)).thenReturn("Ada");

        assertThat(injected.get(1L)).isEqualTo("Ada");
        assertThat(runtime.admin("Names")).isEmpty();
    }
}
