/** The read path: local copy, key filter, Redis, then the load path. */
@NullMarked
package io.cocache.internal.read;

import org.jspecify.annotations.NullMarked;
