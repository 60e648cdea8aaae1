/** The five types' blocking and asynchronous faces. They hold no logic of their own. */
@NullMarked
package io.cocache.internal.view;

import org.jspecify.annotations.NullMarked;
