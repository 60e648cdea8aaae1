/** Turns annotated interfaces and spec beans into cache beans. */
@NullMarked
package io.cocache.spring.internal.declare;

import org.jspecify.annotations.NullMarked;
