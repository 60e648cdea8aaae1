/** The handle that connects a runtime to the level its instances share. */
@NullMarked
package io.cocache.backend;

import org.jspecify.annotations.NullMarked;
