/** What the engine asks of a backend. Redis and the in-memory backend both implement it. */
@NullMarked
package io.cocache.internal.port;

import org.jspecify.annotations.NullMarked;
