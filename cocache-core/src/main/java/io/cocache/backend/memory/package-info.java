/** A backend that needs no Redis. */
@NullMarked
package io.cocache.backend.memory;

import org.jspecify.annotations.NullMarked;
