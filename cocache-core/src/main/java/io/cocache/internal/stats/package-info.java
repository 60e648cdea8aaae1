/** What the engine counts and logs for operators. */
@NullMarked
package io.cocache.internal.stats;

import org.jspecify.annotations.NullMarked;
