-- Questions that no lesson answered. `topic` is a digest of the question's terms.
CREATE TABLE IF NOT EXISTS gaps (
    topic TEXT PRIMARY KEY,
    question TEXT NOT NULL,
    asked INTEGER NOT NULL,
    last_asked REAL NOT NULL
) WITHOUT ROWID;
