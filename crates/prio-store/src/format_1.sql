-- `unit` is null unless the scope is a runner's. `last_order` serves `--again`.
CREATE TABLE scope (
    name       TEXT PRIMARY KEY,
    unit       TEXT CHECK (unit IN ('test', 'file')),
    last_order BLOB
);

-- An id as it was recorded. `listed` marks a runner's own, which may have a `junit_id`.
CREATE TABLE test (
    number   INTEGER PRIMARY KEY,
    scope    TEXT NOT NULL,
    id       TEXT NOT NULL,
    junit_id TEXT,
    file     TEXT,
    listed   INTEGER NOT NULL
);
CREATE INDEX test_by_scope ON test (scope);

-- `time` is in Unix milliseconds. `partial` marks a run that is known not to be whole.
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

-- A group of shared fixtures, and the time that it last took.
CREATE TABLE setup (
    scope   TEXT NOT NULL,
    id      TEXT NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (scope, id)
) WITHOUT ROWID;

-- One measurement of coverage.
CREATE TABLE snapshot (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    scope      TEXT NOT NULL,
    git_commit TEXT,
    paths      BLOB NOT NULL
);

-- A null `test` stands for code that ran outside any test.
CREATE TABLE hits (
    snapshot INTEGER NOT NULL REFERENCES snapshot ON DELETE CASCADE,
    test     TEXT,
    lines    BLOB NOT NULL,
    branches BLOB NOT NULL,
    UNIQUE (snapshot, test)
);

-- A tracked file's text. `checksum` is the CRC-32 of `outline` and then `text`.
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

-- A scope's summary, for the default branch or one of three others.
CREATE TABLE cache (
    number  INTEGER PRIMARY KEY,
    scope   TEXT NOT NULL,
    branch  TEXT NOT NULL,
    version TEXT NOT NULL,
    runs    BLOB NOT NULL,
    summary BLOB NOT NULL,
    UNIQUE (scope, branch)
);
