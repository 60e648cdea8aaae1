package io.cocache.example.shop;

import io.cocache.SetStore;
import io.cocache.spring.CoCache;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

/** A {@link SetStore}: instances add and remove a chat room's members at once, and none undoes another's change. */
@RestController
class RoomController {
    @CoCache(name = "rooms")
    interface Members extends SetStore<String, String> {}

    private final Members members;

    RoomController(Members members) {
        this.members = members;
    }

    @GetMapping("/rooms/{room}")
    Set<String> get(@PathVariable String room) {
        return new TreeSet<>(members.get(room));
    }

    @PutMapping("/rooms/{room}/{user}")
    void join(@PathVariable String room, @PathVariable String user) {
        members.add(room, List.of(user));
    }

    @DeleteMapping("/rooms/{room}/{user}")
    void leave(@PathVariable String room, @PathVariable String user) {
        members.remove(room, List.of(user));
    }
}
