/** Applying invalidations, from the channel and from this instance's own writes. */
@NullMarked
package io.cocache.internal.channel;

import org.jspecify.annotations.NullMarked;
