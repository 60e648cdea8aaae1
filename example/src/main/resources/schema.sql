CREATE TABLE IF NOT EXISTS products (id BIGINT PRIMARY KEY, name VARCHAR NOT NULL, price INT NOT NULL) AS
VALUES (1, 'Kettle', 40), (2, 'Teapot', 25), (3, 'Mug', 8), (4, 'Tray', 15), (5, 'Caddy', 12);

CREATE TABLE IF NOT EXISTS orders (id BIGINT PRIMARY KEY, status VARCHAR NOT NULL, version BIGINT NOT NULL) AS
VALUES (1, 'placed', 1);
