-- One row for each run of a subagent. `success` is NULL where it cannot be told.
CREATE TABLE IF NOT EXISTS outcomes (
    id TEXT PRIMARY KEY,
    role TEXT NOT NULL COLLATE NOCASE,
    session TEXT NOT NULL,
    child TEXT NOT NULL,
    profile TEXT NOT NULL,
    time REAL NOT NULL,
    success INTEGER,
    escalated INTEGER NOT NULL,
    duration REAL,
    outcome TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS outcomes_by_role ON outcomes (role, time);
CREATE INDEX IF NOT EXISTS outcomes_by_session ON outcomes (session, child);

-- What a subagent's own transcript shows. It may be read before or after its parent's.
CREATE TABLE IF NOT EXISTS trails (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    trail TEXT NOT NULL,
    PRIMARY KEY (session, agent)
);

CREATE TABLE IF NOT EXISTS skill_loads (
    session TEXT NOT NULL,
    skill TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (session, skill)
);

-- Calls to tools that do not exist. `watch` is how many more calls may still put one right.
CREATE TABLE IF NOT EXISTS tool_misses (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    tool TEXT NOT NULL,
    time REAL NOT NULL,
    watch INTEGER NOT NULL,
    intended TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS tool_misses_watched ON tool_misses (session, agent) WHERE watch > 0;

CREATE TABLE IF NOT EXISTS tool_failures (tool TEXT PRIMARY KEY, failures INTEGER NOT NULL);
