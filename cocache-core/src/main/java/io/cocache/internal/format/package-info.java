/** The bytes that CoCache keeps in Redis and sends on the invalidation channel. */
@NullMarked
package io.cocache.internal.format;

import org.jspecify.annotations.NullMarked;
