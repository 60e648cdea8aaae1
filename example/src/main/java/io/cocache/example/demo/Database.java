package io.cocache.example.demo;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The embedded database that the instances share. It counts its own queries, and can be made slow. */
final class Database extends HikariDataSource {
    private volatile Duration delay = Duration.ZERO;

    Database() {
        setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";QUERY_STATISTICS=TRUE;DB_CLOSE_ON_EXIT=FALSE");
    }

    void delayQueriesBy(Duration delay) {
        this.delay = delay;
    }

    /** How often a row of the table has been read by its id. */
    long reads(String table) {
        return JdbcClient.create(this)
                .sql("SELECT COALESCE(SUM(execution_count), 0) FROM information_schema.query_statistics"
                        + " WHERE sql_statement LIKE ?")
                .param("SELECT id, % FROM " + table + " WHERE id = ?")
                .query(Long.class)
                .single();
    }

    @Override
    public Connection getConnection() throws SQLException {
        LockSupport.parkNanos(delay.toNanos());
        return super.getConnection();
    }
}
