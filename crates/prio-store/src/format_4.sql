DROP TABLE traces;

CREATE TABLE traces (
    number      INTEGER PRIMARY KEY,
    scope       TEXT NOT NULL,
    interpreter TEXT NOT NULL,
    place       TEXT NOT NULL,
    only_on     TEXT,
    origin      TEXT,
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

CREATE TABLE IF NOT EXISTS account (
    number INTEGER PRIMARY KEY,
    id     TEXT NOT NULL UNIQUE,
    time   INTEGER NOT NULL,
    packed BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS left_out (
    account INTEGER PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    packed  BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS fetched (
    run INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE
);
