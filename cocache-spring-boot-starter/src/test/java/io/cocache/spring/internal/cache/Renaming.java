package io.cocache.spring.internal.cache;

import io.cocache.Cache;
import io.cocache.spring.TransactionalInvalidator;
import org.springframework.transaction.annotation.Transactional;

class Renaming {
    private final PeopleTable table;
    private final Cache<Long, String> names;
    private final TransactionalInvalidator invalidator;

    Renaming(PeopleTable table, Cache<Long, String> names, TransactionalInvalidator invalidator) {
        this.table = table;
        this.names = names;
        this.invalidator = invalidator;
    }

    @Transactional
    public void rename(long id, String name) {
        table.setName(id, name);
        invalidator.invalidate(names, id);
    }
}
