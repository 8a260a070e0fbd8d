-- These stay empty unless friction.enabled is set.

-- An entry is written to the report in order of `seq`. `flushed` orders the stream of records.
CREATE TABLE IF NOT EXISTS friction_entries (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    category TEXT NOT NULL,
    flushed INTEGER,
    entry TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS friction_entries_by_flush ON friction_entries (flushed);

-- Sessions, agents, and whatever has begun and not ended. `kind` names the record's class.
CREATE TABLE IF NOT EXISTS friction_state (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    session TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX IF NOT EXISTS friction_state_by_session ON friction_state (kind, session);

CREATE TABLE IF NOT EXISTS friction_edits (path TEXT NOT NULL, time REAL NOT NULL, agent TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS friction_edits_by_path ON friction_edits (path, time);

-- The broker's log. A recipient of * is everyone but the sender.
CREATE TABLE IF NOT EXISTS friction_log (
    seq INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    message TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS approvals (
    command_class TEXT NOT NULL,
    rule TEXT NOT NULL,
    asked INTEGER NOT NULL DEFAULT 0,
    approved INTEGER NOT NULL DEFAULT 0,
    rejected INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (command_class, rule)
);
