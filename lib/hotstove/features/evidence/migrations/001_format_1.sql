-- A file that a session read. Reading it again with another result adds a version; no row is updated.
CREATE TABLE IF NOT EXISTS evidence_sources (
    session TEXT NOT NULL,
    target TEXT NOT NULL,
    version INTEGER NOT NULL,
    digest TEXT NOT NULL,
    tool TEXT NOT NULL,
    call TEXT NOT NULL,
    time REAL NOT NULL,
    UNIQUE (session, target, version)
);
CREATE TRIGGER IF NOT EXISTS evidence_is_immutable BEFORE UPDATE ON evidence_sources BEGIN
    SELECT RAISE(ABORT, 'an evidence source never changes');
END;
CREATE TABLE IF NOT EXISTS evidence_verdicts (session TEXT NOT NULL, time REAL NOT NULL, verdict TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS evidence_verdicts_by_session ON evidence_verdicts (session);
CREATE TABLE IF NOT EXISTS evidence_requirements (session TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
