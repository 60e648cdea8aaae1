/** What {@code scripts/bench} runs: the groups of measurements, and the forks that take them. */
@NullMarked
package io.cocache.benchmarks;

import org.jspecify.annotations.NullMarked;
