/** What {@code scripts/demo} runs: two instances of the shop, and a client that checks each of their answers. */
@NullMarked
package io.cocache.example.demo;

import org.jspecify.annotations.NullMarked;
