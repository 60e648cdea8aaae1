/** From the user's keys to encoded keys and keys of the local level. */
@NullMarked
package io.cocache.internal.key;

import org.jspecify.annotations.NullMarked;
