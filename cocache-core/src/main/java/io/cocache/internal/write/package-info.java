/** The write path, and the queue of invalidations that have yet to reach Redis. */
@NullMarked
package io.cocache.internal.write;

import org.jspecify.annotations.NullMarked;
