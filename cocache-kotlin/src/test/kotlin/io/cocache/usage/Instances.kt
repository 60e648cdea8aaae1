package io.cocache.usage

import io.cocache.backend.CoherenceBackend
import io.cocache.backend.memory.InMemoryBackend
import io.cocache.harness.RedisServer
import io.cocache.redis.RedisBackend
import io.cocache.runtime.CacheRuntime

/** Two instances of an application. */
class Instances(onRedis: Boolean = false) : AutoCloseable {
    private val open = ArrayDeque<AutoCloseable>()
    private val server = if (onRedis) own(RedisServer.start()) else null
    private val memory by lazy { own(InMemoryBackend()) }

    val a: CacheRuntime = start()
    val b: CacheRuntime by lazy { start() }

    private fun start(): CacheRuntime {
        val backend: CoherenceBackend = if (server == null) memory else own(RedisBackend.create(server.uri()))
        return own(CacheRuntime.builder().backend(backend).build())
    }

    private fun <T : AutoCloseable> own(resource: T): T = resource.also(open::addFirst)

    override fun close() = open.forEach { it.close() }
}
