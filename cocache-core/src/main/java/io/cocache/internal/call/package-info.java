/** How asynchronous work reaches a blocking or an asynchronous caller. */
@NullMarked
package io.cocache.internal.call;

import org.jspecify.annotations.NullMarked;
