/** The Redis backend: standalone, Sentinel or Cluster. Start with {@link io.cocache.redis.RedisBackend}. */
@NullMarked
package io.cocache.redis;

import org.jspecify.annotations.NullMarked;
