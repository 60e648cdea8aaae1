/** A small shop that uses each of the five types for what it is for. Start at {@code ShopApplication}. */
@NullMarked
package io.cocache.example.shop;

import org.jspecify.annotations.NullMarked;
