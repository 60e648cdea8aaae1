/** One cache's access to the backend: requests, and the translation between values and stored content. */
@NullMarked
package io.cocache.internal.remote;

import org.jspecify.annotations.NullMarked;
