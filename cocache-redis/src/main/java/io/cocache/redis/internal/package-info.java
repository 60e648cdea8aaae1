/**
 * The port on Redis. Lettuce opens the connections and speaks the protocol. Routing, timeouts and reconnecting are done
 * here, because a promise about a write needs to know whether it was sent, where, and by whose clock it is late.
 *
 * <p>A {@link io.cocache.redis.internal.Call} goes from {@link io.cocache.redis.internal.RedisPort} through the {@link
 * io.cocache.redis.internal.Dispatcher} to the {@link io.cocache.redis.internal.Node} that the {@link
 * io.cocache.redis.internal.Topology} names, and out on its {@link io.cocache.redis.internal.Link}. Messages come back
 * through a {@link io.cocache.redis.internal.Feed}.
 *
 * <p>One thread, the loop, does a backend's I/O and owns all of its state. Unless a method says that any thread may call
 * it, it runs on the loop and needs no lock.
 */
@NullMarked
package io.cocache.redis.internal;

import org.jspecify.annotations.NullMarked;
