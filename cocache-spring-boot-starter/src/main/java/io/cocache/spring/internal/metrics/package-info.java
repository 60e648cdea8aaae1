/** Micrometer meters for each cache, and an observation for each load. */
@NullMarked
package io.cocache.spring.internal.metrics;

import org.jspecify.annotations.NullMarked;
