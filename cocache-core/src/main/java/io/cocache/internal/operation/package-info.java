/** What each type can do beyond reading, written once for both views. */
@NullMarked
package io.cocache.internal.operation;

import org.jspecify.annotations.NullMarked;
