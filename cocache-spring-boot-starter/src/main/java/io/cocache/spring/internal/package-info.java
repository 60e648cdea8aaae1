/** The starter's wiring. Not API. */
@NullMarked
package io.cocache.spring.internal;

import org.jspecify.annotations.NullMarked;
