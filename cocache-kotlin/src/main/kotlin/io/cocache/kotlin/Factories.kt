package io.cocache.kotlin

import io.cocache.Cache
import io.cocache.ReadableCache
import io.cocache.SetStore
import io.cocache.Store
import io.cocache.VersionedCache
import io.cocache.VersionedStore
import io.cocache.runtime.CoCacheFactory
import io.cocache.spec.CacheSpec
import io.cocache.spec.Locks
import io.cocache.spec.SetStoreSpec
import io.cocache.spec.Spec
import io.cocache.spec.StoreSpec
import io.cocache.spec.VersionedCacheSpec
import io.cocache.spec.VersionedStoreSpec

/** Creates a [Cache], and holds what [locks] names against configuration. */
public fun <K : Any, V : Any> CoCacheFactory.create(
    spec: CacheSpec<K, V>,
    locks: Locks.Builder.() -> Unit,
): Cache<K, V> = create(spec, build(locks))

/** Creates a [VersionedCache], and holds what [locks] names against configuration. */
public fun <K : Any, V : Any> CoCacheFactory.create(
    spec: VersionedCacheSpec<K, V>,
    locks: Locks.Builder.() -> Unit,
): VersionedCache<K, V> = create(spec, build(locks))

/** Creates a [Store], and holds what [locks] names against configuration. */
public fun <K : Any, V : Any> CoCacheFactory.create(
    spec: StoreSpec<K, V>,
    locks: Locks.Builder.() -> Unit,
): Store<K, V> = create(spec, build(locks))

/** Creates a [VersionedStore], and holds what [locks] names against configuration. */
public fun <K : Any, V : Any> CoCacheFactory.create(
    spec: VersionedStoreSpec<K, V>,
    locks: Locks.Builder.() -> Unit,
): VersionedStore<K, V> = create(spec, build(locks))

/** Creates a [SetStore], and holds what [locks] names against configuration. */
public fun <K : Any, E : Any> CoCacheFactory.create(
    spec: SetStoreSpec<K, E>,
    locks: Locks.Builder.() -> Unit,
): SetStore<K, E> = create(spec, build(locks))

/** Creates the type that [spec] declares, and holds what [locks] names against configuration. */
public fun <K : Any> CoCacheFactory.create(spec: Spec<K, *>, locks: Locks.Builder.() -> Unit): ReadableCache<K, *> =
    create(spec, build(locks))

/** Creates a cache behind the interface [type], and holds what [locks] names against configuration. */
public fun <T : Any> CoCacheFactory.create(type: Class<T>, spec: Spec<*, *>, locks: Locks.Builder.() -> Unit): T =
    create(type, spec, build(locks))

private fun build(locks: Locks.Builder.() -> Unit): Locks = Locks.builder().apply(locks).build()
