-- How far each transcript has been read. `transcript` is a digest, since the path names a home.
CREATE TABLE IF NOT EXISTS cursors (transcript TEXT PRIMARY KEY, cursor TEXT NOT NULL, updated REAL NOT NULL) WITHOUT ROWID;

-- Events already counted, so that a forked or resumed copy is not counted again.
CREATE TABLE IF NOT EXISTS seen (event INTEGER PRIMARY KEY);

CREATE TABLE IF NOT EXISTS memos (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    detector TEXT NOT NULL,
    memo TEXT NOT NULL,
    updated REAL NOT NULL,
    PRIMARY KEY (session, agent, detector)
);
