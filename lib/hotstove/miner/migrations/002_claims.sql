-- Every failure that may be a mistake. `record` is its case, once a fix has been seen.
CREATE TABLE failures (
    session TEXT NOT NULL,
    call TEXT NOT NULL,
    cause TEXT NOT NULL,
    agent TEXT NOT NULL,
    time REAL NOT NULL,
    avoidable INTEGER NOT NULL,  -- Its error is a known kind of mistake, or a fix has shown it to be one.
    record TEXT,
    -- What was spent from it to its fix.
    requests INTEGER NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (session, call, cause)
);
CREATE INDEX failures_by_cause ON failures (cause, time);
INSERT INTO failures (session, call, cause, agent, time, avoidable) SELECT session, call, cause, agent, time, 1 FROM slips;

-- One for each mistake that has a case, whether or not it is believed yet.
CREATE TABLE claims (
    lesson TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    form TEXT NOT NULL DEFAULT '[]',  -- A pass that fits it bears on the claim.
    works TEXT NOT NULL DEFAULT '[]',  -- The marks of a step that makes its change.
    fix_call TEXT NOT NULL DEFAULT '',
    warning TEXT,  -- What ranking needs, if the claim may be shown ahead of its failure.
    plan TEXT,  -- What ranking last decided.
    stale INTEGER NOT NULL DEFAULT 1,  -- There is news for it.
    learned REAL NOT NULL  -- When it was first believed; 0 until then.
);
CREATE INDEX claims_by_key ON claims (key);

-- Steps that passed. `marks` holds a 32-bit checksum of each mark, so that no command can be read from it.
CREATE TABLE passes (marks BLOB PRIMARY KEY, first REAL NOT NULL, last REAL NOT NULL, count INTEGER NOT NULL) WITHOUT ROWID;

-- The folders that sessions began in, by digest.
CREATE TABLE checkouts (checkout TEXT PRIMARY KEY, first_session TEXT NOT NULL, time REAL NOT NULL) WITHOUT ROWID;

-- Failures that still wait for their fix.
-- Skills that ran under a name with a prefix, as in `plugin:name`.
CREATE TABLE prefixed_skills (name TEXT PRIMARY KEY, full_name TEXT NOT NULL, time REAL NOT NULL) WITHOUT ROWID;

CREATE TABLE pending (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    state TEXT NOT NULL,
    updated REAL NOT NULL,
    PRIMARY KEY (session, agent)
);

ALTER TABLE shell_sessions ADD COLUMN cues TEXT;  -- When each first came up. Kept for the latest sessions only.
ALTER TABLE shell_sessions ADD COLUMN conversations INTEGER NOT NULL DEFAULT 1;

-- A line that came with the failure shows nothing about its effect.
UPDATE deliveries SET outcome = 'unused' WHERE occasion = 'failure';
