CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS findings (
    detector TEXT NOT NULL,
    id TEXT NOT NULL,
    key TEXT NOT NULL,
    session TEXT NOT NULL,
    time REAL NOT NULL,
    finding TEXT NOT NULL,
    PRIMARY KEY (detector, id, session)  -- An id made from a call's may recur in another session.
);
CREATE INDEX IF NOT EXISTS findings_by_key ON findings (detector, key);

-- A pattern without a row is new. Dismissals are in decisions.jsonl.
CREATE TABLE IF NOT EXISTS patterns (id TEXT PRIMARY KEY, state TEXT NOT NULL CHECK (state IN ('queued', 'kept'))) WITHOUT ROWID;

-- A mined lesson is delivered once it is kept, by learn.autoCapture or by `learn`.
CREATE TABLE IF NOT EXISTS mined (id TEXT PRIMARY KEY, kept INTEGER NOT NULL, lesson TEXT NOT NULL);

-- What a lesson's effect has earned it. Kept apart because hooks never write lessons.md.
CREATE TABLE IF NOT EXISTS standing (
    lesson TEXT PRIMARY KEY,
    standing TEXT NOT NULL CHECK (standing IN ('proven', 'retired', 'faded'))
) WITHOUT ROWID;
