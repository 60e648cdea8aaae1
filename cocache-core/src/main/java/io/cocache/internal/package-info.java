/** What CoCache's own packages and modules share. Nothing here or below is public API. */
@NullMarked
package io.cocache.internal;

import org.jspecify.annotations.NullMarked;
