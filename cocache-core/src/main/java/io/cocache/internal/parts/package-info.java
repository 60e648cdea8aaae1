/** What the read, load and write paths of one cache have in common. */
@NullMarked
package io.cocache.internal.parts;

import org.jspecify.annotations.NullMarked;
