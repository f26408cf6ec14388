-- What confirming found. A failure's row goes when a later one replaces or clears it.
CREATE TABLE IF NOT EXISTS finding (
    run  INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    test TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (run, test)
) WITHOUT ROWID;

-- A file that a snapshot measured and git did not track.
CREATE TABLE IF NOT EXISTS untracked (
    snapshot INTEGER NOT NULL REFERENCES snapshot ON DELETE CASCADE,
    path     TEXT NOT NULL,
    packed   BLOB NOT NULL,
    PRIMARY KEY (snapshot, path)
) WITHOUT ROWID;

-- The steps of the scrub that are still to do.
CREATE TABLE IF NOT EXISTS scrub (
    step TEXT PRIMARY KEY
) WITHOUT ROWID;
