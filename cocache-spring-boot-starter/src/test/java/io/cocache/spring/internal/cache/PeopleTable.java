package io.cocache.spring.internal.cache;

import org.springframework.jdbc.core.JdbcTemplate;

/** The source of truth. */
class PeopleTable {
    private final JdbcTemplate jdbc;

    PeopleTable(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("create table if not exists people (id bigint primary key, name varchar)");
    }

    String name(long id) {
        return jdbc.queryForObject("select name from people where id = ?", String.class, id);
    }

    void setName(long id, String name) {
        jdbc.update("merge into people values (?, ?)", id, name);
    }
}
