/** For testing code that uses caches, with no Redis and no sleeps. Start from {@link io.cocache.test.TestFleet}. */
@NullMarked
package io.cocache.test;

import org.jspecify.annotations.NullMarked;
