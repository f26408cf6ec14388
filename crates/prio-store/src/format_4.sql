DROP TABLE traces;

CREATE TABLE traces (
    number      INTEGER PRIMARY KEY,
    scope       TEXT NOT NULL,
    interpreter TEXT NOT NULL,
    place       TEXT NOT NULL,
    outline     BLOB NOT NULL,
    packed      BLOB NOT NULL,
    UNIQUE (scope, interpreter, place)
);

CREATE TABLE IF NOT EXISTS timing (
    scope     TEXT NOT NULL,
    is_traced INTEGER NOT NULL,
    tests     INTEGER NOT NULL,
    seconds   REAL NOT NULL,
    PRIMARY KEY (scope, is_traced)
) WITHOUT ROWID;
