package io.cocache.example.shop;

import io.cocache.VersionedPut;
import io.cocache.VersionedStore;
import io.cocache.spring.CoCache;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A {@link VersionedStore}: devices number their reports, and one that arrives late never replaces a newer one. */
@RestController
class DeviceController {
    record Status(String state) {}

    @CoCache(name = "devices")
    interface Statuses extends VersionedStore<String, Status> {}

    private final Statuses statuses;

    DeviceController(Statuses statuses) {
        this.statuses = statuses;
    }

    @GetMapping("/devices/{id}")
    ResponseEntity<Status> get(@PathVariable String id) {
        return ResponseEntity.ofNullable(statuses.get(id));
    }

    @PutMapping("/devices/{id}")
    ResponseEntity<Void> report(@PathVariable String id, @RequestParam String state, @RequestParam long sequence) {
        VersionedPut result = statuses.putIfNewer(id, new Status(state), sequence);
        return new ResponseEntity<>(result instanceof VersionedPut.Written ? HttpStatus.OK : HttpStatus.CONFLICT);
    }
}
