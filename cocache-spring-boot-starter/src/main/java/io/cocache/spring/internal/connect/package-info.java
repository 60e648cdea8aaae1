/** Builds the backend from the application's Redis settings. */
@NullMarked
package io.cocache.spring.internal.connect;

import org.jspecify.annotations.NullMarked;
