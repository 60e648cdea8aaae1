package io.cocache.kotlin

import io.cocache.codec.Codec
import io.cocache.codec.JacksonCodec
import tools.jackson.core.type.TypeReference
import tools.jackson.databind.ObjectMapper
import tools.jackson.databind.cfg.MapperBuilder
import tools.jackson.databind.json.JsonMapper
import tools.jackson.module.kotlin.KotlinModule

/** Text as UTF-8. */
public val StringCodec: io.cocache.codec.StringCodec = io.cocache.codec.StringCodec.INSTANCE

/** Keeps Java's `StringCodec.INSTANCE` working where the value [StringCodec] hides the class. */
public val io.cocache.codec.StringCodec.INSTANCE: io.cocache.codec.StringCodec
    get() = this

/**
 * Returns a [JacksonCodec] for [V], type arguments included. Data and value classes come back as they were written: if
 * [mapper] lacks Jackson's Kotlin module, the codec uses a copy that has it.
 */
public inline fun <reified V : Any> jacksonCodec(mapper: ObjectMapper): Codec<V> =
    JacksonCodec.of(withKotlinModule(mapper), object : TypeReference<V>() {})

@PublishedApi
internal fun withKotlinModule(mapper: ObjectMapper): ObjectMapper {
    if (mapper.registeredModules().any { it is KotlinModule }) return mapper
    // The type arguments are erased, so this serves a mapper of any format.
    val copy: MapperBuilder<*, *> = mapper.rebuild<JsonMapper, JsonMapper.Builder>()
    copy.addModule(KotlinModule.Builder().build())
    return copy.build()
}
