/** How reads, fills and invalidations follow the calling thread's database transaction. */
@NullMarked
package io.cocache.spring.internal.transaction;

import org.jspecify.annotations.NullMarked;
