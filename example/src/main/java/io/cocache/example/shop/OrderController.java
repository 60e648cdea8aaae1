package io.cocache.example.shop;

import io.cocache.CacheLoader;
import io.cocache.Versioned;
import io.cocache.VersionedCache;
import io.cocache.spring.CoCache;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * A {@link VersionedCache}: rows carry a version, so an update can put the new view straight into the cache. If two
 * updates race, the later version wins whichever arrives first.
 */
@RestController
class OrderController {
    record Order(long id, String status, long version) {}

    @CoCache(name = "orders")
    interface OrderViews extends VersionedCache<Long, Order> {}

    @Component
    record Loader(JdbcClient sql) implements CacheLoader<Long, Versioned<Order>> {
        @Override
        public @Nullable Versioned<Order> load(Long id) {
            return sql.sql("SELECT id, status, version FROM orders WHERE id = ?")
                    .param(id)
                    .query(Order.class)
                    .optional()
                    .map(order -> new Versioned<>(order, order.version()))
                    .orElse(null);
        }
    }

    private final OrderViews orders;
    private final JdbcClient sql;

    OrderController(OrderViews orders, JdbcClient sql) {
        this.orders = orders;
        this.sql = sql;
    }

    @GetMapping("/orders/{id}")
    ResponseEntity<Order> get(@PathVariable long id) {
        return ResponseEntity.ofNullable(orders.get(id));
    }

    @PutMapping("/orders/{id}")
    ResponseEntity<Order> setStatus(@PathVariable long id, @RequestParam String status) {
        Optional<Order> updated = sql.sql(
                        "SELECT * FROM FINAL TABLE (UPDATE orders SET status = ?, version = version + 1 WHERE id = ?)")
                .params(status, id)
                .query(Order.class)
                .optional();
        updated.ifPresent(order -> orders.putIfNewer(id, order, order.version()));
        return ResponseEntity.of(updated);
    }
}
