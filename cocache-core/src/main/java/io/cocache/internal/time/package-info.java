/** The clock and the timers, injected so that tests and simulations can drive them. */
@NullMarked
package io.cocache.internal.time;

import org.jspecify.annotations.NullMarked;
