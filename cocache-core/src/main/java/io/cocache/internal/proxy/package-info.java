/** Implements the interfaces that users extend from the five types, by forwarding to a cache. */
@NullMarked
package io.cocache.internal.proxy;

import org.jspecify.annotations.NullMarked;
