CREATE TABLE scope (
    name       TEXT PRIMARY KEY,
    unit       TEXT CHECK (unit IN ('test', 'file')),
    last_order BLOB
);

CREATE TABLE test (
    number   INTEGER PRIMARY KEY,
    scope    TEXT NOT NULL,
    id       TEXT NOT NULL,
    junit_id TEXT,
    file     TEXT,
    listed   INTEGER NOT NULL
);
CREATE INDEX test_by_scope ON test (scope);

CREATE TABLE run (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    scope      TEXT NOT NULL,
    id         TEXT NOT NULL,
    time       INTEGER NOT NULL,
    git_commit TEXT,
    branch     TEXT,
    dirty      INTEGER NOT NULL,
    partial    INTEGER NOT NULL,
    UNIQUE (scope, id)
);

CREATE TABLE results (
    run    INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    packed BLOB NOT NULL
);

CREATE TABLE setup (
    scope   TEXT NOT NULL,
    id      TEXT NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (scope, id)
) WITHOUT ROWID;

CREATE TABLE snapshot (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    scope      TEXT NOT NULL,
    git_commit TEXT,
    paths      BLOB NOT NULL
);

CREATE TABLE hits (
    snapshot INTEGER NOT NULL REFERENCES snapshot ON DELETE CASCADE,
    test     TEXT,
    lines    BLOB NOT NULL,
    branches BLOB NOT NULL,
    UNIQUE (snapshot, test)
);

CREATE TABLE source (
    number   INTEGER PRIMARY KEY,
    checksum INTEGER NOT NULL,
    outline  BLOB NOT NULL,
    text     TEXT NOT NULL
);
CREATE INDEX source_by_checksum ON source (checksum);

CREATE TABLE snapshot_source (
    snapshot INTEGER NOT NULL REFERENCES snapshot ON DELETE CASCADE,
    path     TEXT NOT NULL,
    source   INTEGER NOT NULL,
    PRIMARY KEY (snapshot, path)
) WITHOUT ROWID;

CREATE TABLE cache (
    number  INTEGER PRIMARY KEY,
    scope   TEXT NOT NULL,
    branch  TEXT NOT NULL,
    version TEXT NOT NULL,
    runs    BLOB NOT NULL,
    summary BLOB NOT NULL,
    UNIQUE (scope, branch)
);
