-- Every avoidable shell failure, whether or not anything fixed it.
CREATE TABLE IF NOT EXISTS slips (
    call TEXT NOT NULL,
    cause TEXT NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    time REAL NOT NULL,
    key TEXT,  -- Of the finding that pairs it with a fix, if one does.
    score REAL,
    PRIMARY KEY (session, call)
);
CREATE INDEX IF NOT EXISTS slips_by_cause ON slips (cause);

-- The mined lesson that answers each cause: the one whose fix has worked in most sessions.
CREATE TABLE IF NOT EXISTS causes (cause TEXT PRIMARY KEY, lesson TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS causes_by_lesson ON causes (lesson);

-- What is needed to follow a mined lesson's effect.
CREATE TABLE IF NOT EXISTS origins (
    lesson TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    origin TEXT NOT NULL,
    fails TEXT,  -- The form in which a success would retire it.
    program TEXT,  -- Of that form.
    stale INTEGER NOT NULL DEFAULT 1,  -- The ledger has news for it.
    learned REAL NOT NULL,
    passed REAL NOT NULL DEFAULT 0  -- When that form last succeeded.
);

CREATE TABLE IF NOT EXISTS deliveries (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    number INTEGER NOT NULL,  -- Its place in the session's journal.
    lesson TEXT NOT NULL,
    time REAL NOT NULL,
    event TEXT NOT NULL,
    occasion TEXT NOT NULL,
    since REAL NOT NULL,  -- Calls begun from then on could heed it.
    forms TEXT,  -- Of a written lesson, those that its text recommends and warns against.
    outcome TEXT NOT NULL CHECK (outcome IN ('unused', 'held', 'ignored')),
    PRIMARY KEY (session, agent, number, time)
);
CREATE INDEX IF NOT EXISTS deliveries_by_lesson ON deliveries (lesson);

-- Sessions that used the shell. `withheld` is set only for those that ran while learn.holdout was above zero.
CREATE TABLE IF NOT EXISTS shell_sessions (
    session TEXT PRIMARY KEY,
    began REAL NOT NULL,
    calls INTEGER NOT NULL,
    withheld INTEGER
);
CREATE INDEX IF NOT EXISTS shell_sessions_by_time ON shell_sessions (began);
