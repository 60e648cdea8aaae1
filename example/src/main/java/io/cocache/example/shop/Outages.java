package io.cocache.example.shop;

import io.cocache.CacheReadException;
import io.cocache.CacheWriteException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Without Redis, products and orders are read from the database. A store has no source, and says so by throwing. */
@RestControllerAdvice
class Outages {
    @ExceptionHandler(CacheReadException.class)
    @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
    String unknown() {
        return "Not known right now";
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
    String notWritten(CacheWriteException failure) {
        return failure.outcomeUnknown() ? "May have been saved" : "Not saved";
    }
}
