/** Assembles caches from their definitions, and looks after them. */
@NullMarked
package io.cocache.internal.engine;

import org.jspecify.annotations.NullMarked;
