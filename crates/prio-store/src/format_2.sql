-- Two tests that must run in this order. `needs` is 1 if the second needs the first, and 0 if it
-- breaks the first.
CREATE TABLE IF NOT EXISTS pair (
    scope  TEXT NOT NULL,
    first  TEXT NOT NULL,
    second TEXT NOT NULL,
    needs  INTEGER NOT NULL,
    PRIMARY KEY (scope, first, second)
) WITHOUT ROWID;

-- The former id of a test whose file has moved.
CREATE TABLE IF NOT EXISTS renamed (
    scope  TEXT NOT NULL,
    former TEXT NOT NULL,
    id     TEXT NOT NULL,
    PRIMARY KEY (scope, former)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS run_note (
    run    INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    packed BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS traces (
    number      INTEGER PRIMARY KEY,
    scope       TEXT NOT NULL,
    interpreter TEXT NOT NULL,
    packed      BLOB NOT NULL,
    UNIQUE (scope, interpreter)
);
