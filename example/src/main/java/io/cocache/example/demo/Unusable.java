package io.cocache.example.demo;

/** The demo cannot run with what it was given. The message says why, and what to do. */
final class Unusable extends RuntimeException {
    Unusable(String message, Throwable cause) {
        super(message, cause);
    }
}
