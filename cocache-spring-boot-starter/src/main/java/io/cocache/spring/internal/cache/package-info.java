/** Spring's cache abstraction on top of {@link io.cocache.Cache}. */
@NullMarked
package io.cocache.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
