/**
 * What callers use: the five cache types, their asynchronous views, and the answers and failures of
 * their operations.
 *
 * <p>Choose a type by asking whether this process could rebuild a key that Redis lost. If it could,
 * Redis holds a <em>derived</em> copy: use {@link io.cocache.Cache} or {@link
 * io.cocache.VersionedCache}. If not, Redis holds the <em>only copy</em>: use {@link
 * io.cocache.Store}, {@link io.cocache.VersionedStore} or {@link io.cocache.SetStore}.
 */
@NullMarked
package io.cocache;

import org.jspecify.annotations.NullMarked;
