/** The backend port in this process's memory: the same state machine as the Redis scripts. */
@NullMarked
package io.cocache.internal.memory;

import org.jspecify.annotations.NullMarked;
