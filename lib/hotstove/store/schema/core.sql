CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;

-- How far each transcript has been read. `transcript` is a digest, since the path names a home.
CREATE TABLE cursors (transcript TEXT PRIMARY KEY, cursor TEXT NOT NULL, updated REAL NOT NULL) WITHOUT ROWID;

-- Events already counted, so that a forked or resumed copy is not counted again.
CREATE TABLE seen (event INTEGER PRIMARY KEY);

CREATE TABLE memos (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    detector TEXT NOT NULL,
    memo TEXT NOT NULL,
    updated REAL NOT NULL,
    PRIMARY KEY (session, agent, detector)
);

CREATE TABLE findings (
    detector TEXT NOT NULL,
    id TEXT NOT NULL,
    key TEXT NOT NULL,
    session TEXT NOT NULL,
    time REAL NOT NULL,
    finding TEXT NOT NULL,
    PRIMARY KEY (detector, id, session)  -- An id made from a call's may recur in another session.
);
CREATE INDEX findings_by_key ON findings (detector, key);

-- A pattern without a row is new. Dismissals are in decisions.jsonl.
CREATE TABLE patterns (id TEXT PRIMARY KEY, state TEXT NOT NULL CHECK (state IN ('queued', 'kept'))) WITHOUT ROWID;

-- A mined lesson is delivered once it is kept, by learn.autoCapture or by `learn`.
CREATE TABLE mined (id TEXT PRIMARY KEY, kept INTEGER NOT NULL, lesson TEXT NOT NULL);

-- What a lesson's effect has earned it. Kept apart because hooks never write lessons.md.
CREATE TABLE standing (
    lesson TEXT PRIMARY KEY,
    standing TEXT NOT NULL CHECK (standing IN ('proven', 'retired', 'faded'))
) WITHOUT ROWID;
