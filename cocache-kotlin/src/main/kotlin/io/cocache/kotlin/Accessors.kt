package io.cocache.kotlin

import io.cocache.CacheReadException
import io.cocache.CacheWriteException
import io.cocache.Digest

/** `false` if nothing changed and nothing will; `true` if the write may have landed. */
public val CacheWriteException.outcomeUnknown: Boolean
    get() = outcomeUnknown()

/** The keys that have no answer. */
public val CacheReadException.unknownKeys: Set<*>
    get() = unknownKeys()

/** The values that a batch did find. */
public val CacheReadException.partialResult: Map<*, *>
    get() = partialResult()

/** `SHA-256`. */
public val Digest.algorithm: String
    get() = algorithm()
