/** Declares caches in a Spring Boot application. */
@NullMarked
package io.cocache.spring;

import org.jspecify.annotations.NullMarked;
