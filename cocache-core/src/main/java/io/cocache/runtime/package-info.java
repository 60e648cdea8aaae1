/** Creating and operating caches. */
@NullMarked
package io.cocache.runtime;

import org.jspecify.annotations.NullMarked;
