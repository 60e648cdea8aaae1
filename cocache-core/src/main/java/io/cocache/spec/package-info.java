/**
 * Declaring a cache: one {@link io.cocache.spec.Spec} for each type, its {@link io.cocache.spec.CachePolicy}, and the
 * ways in which an application or a library steers the configuration layers.
 */
@NullMarked
package io.cocache.spec;

import org.jspecify.annotations.NullMarked;
