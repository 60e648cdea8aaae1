package io.cocache.redis.internal;

import io.lettuce.core.RedisURI;

/** Where a server listens. */
record Address(String host, int port) {

    static Address of(RedisURI uri) {
        return new Address(uri.getHost(), uri.getPort());
    }

    /** An address that this server named. It leaves the host out when that is the one it was reached by. */
    Address resolve(String otherHost, int otherPort) {
        return new Address(otherHost.isEmpty() ? host : otherHost, otherPort);
    }

    /** The server that a {@code MOVED} or {@code ASK} error of this one points to. */
    Address redirected(String error) {
        int colon = error.lastIndexOf(':');
        return resolve(
                error.substring(error.lastIndexOf(' ') + 1, colon), Integer.parseInt(error.substring(colon + 1)));
    }

    /** A URI for this address, with the credentials and settings of another. */
    RedisURI like(RedisURI model) {
        RedisURI uri = RedisURI.create(host, port);
        uri.applyAuthentication(model);
        uri.applySsl(model);
        uri.setDatabase(model.getDatabase());
        uri.setClientName(model.getClientName());
        // No CLIENT SETINFO: Lettuce takes even its timeout for a finished handshake, and logs each time that it was
        // not.
        uri.setLibraryName("");
        uri.setLibraryVersion("");
        return uri;
    }

    @Override
    public String toString() {
        return host + ':' + port;
    }
}
