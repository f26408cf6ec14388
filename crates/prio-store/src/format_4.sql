DROP TABLE traces;

-- One passing state. `only_on` names the one branch on which it vouches, and `origin` the object
-- that it came from.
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

-- How long a scope's last whole, green run took.
CREATE TABLE IF NOT EXISTS timing (
    scope     TEXT NOT NULL,
    is_traced INTEGER NOT NULL,
    tests     INTEGER NOT NULL,
    seconds   REAL NOT NULL,
    PRIMARY KEY (scope, is_traced)
) WITHOUT ROWID;

-- `packed` is the JSON of an `Account`, and its CRC-32.
CREATE TABLE IF NOT EXISTS account (
    number INTEGER PRIMARY KEY,
    id     TEXT NOT NULL UNIQUE,
    time   INTEGER NOT NULL,
    packed BLOB NOT NULL
);

-- The tests that a job left out, and why.
CREATE TABLE IF NOT EXISTS left_out (
    account INTEGER PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    packed  BLOB NOT NULL
);

-- The runs that came from a bucket.
CREATE TABLE IF NOT EXISTS fetched (
    run INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE
);
