/** How values become the bytes that Redis holds, and come back. */
@NullMarked
package io.cocache.codec;

import org.jspecify.annotations.NullMarked;
