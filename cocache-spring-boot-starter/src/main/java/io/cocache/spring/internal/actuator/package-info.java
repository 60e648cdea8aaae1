/** The {@code cocache} endpoint and health indicator. */
@NullMarked
package io.cocache.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
