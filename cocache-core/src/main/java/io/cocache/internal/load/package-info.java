/** The load path of derived caches: fence, lease, load, fill. */
@NullMarked
package io.cocache.internal.load;

import org.jspecify.annotations.NullMarked;
