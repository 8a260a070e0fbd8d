-- `record` is the observation. `revision` rises with each change, and `terms` is what search reads.
CREATE TABLE IF NOT EXISTS observations (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    terms TEXT NOT NULL,
    record TEXT NOT NULL,
    state TEXT AS (json_extract(record, '$.state')) STORED,
    time REAL AS (json_extract(record, '$.time')) STORED,
    salience REAL AS (json_extract(record, '$.salience')) STORED,
    branch TEXT AS (json_extract(record, '$.branch')) STORED,
    profile TEXT AS (json_extract(record, '$.profile')) STORED,
    -- It may open a session: it says something, and is this machine's own.
    telling INTEGER AS (json_extract(record, '$.gist') != '' AND json_extract(record, '$.origin') = '') STORED
);
CREATE INDEX IF NOT EXISTS observations_by_revision ON observations (revision);
CREATE INDEX IF NOT EXISTS observations_by_time ON observations (state, time, salience, telling, profile);
CREATE INDEX IF NOT EXISTS observations_by_profile ON observations (profile);
CREATE INDEX IF NOT EXISTS observations_by_length ON observations (state, length(terms));
CREATE INDEX IF NOT EXISTS observations_by_branch ON observations (branch, time) WHERE state = 'active' AND telling;

-- Holds the active observations only.
CREATE VIRTUAL TABLE IF NOT EXISTS observation_index USING fts5(
    terms, content = observations, content_rowid = number,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
CREATE TRIGGER IF NOT EXISTS observation_added AFTER INSERT ON observations WHEN new.state = 'active' BEGIN
    INSERT INTO observation_index (rowid, terms) VALUES (new.number, new.terms);
END;
CREATE TRIGGER IF NOT EXISTS observation_changed AFTER UPDATE ON observations
WHEN old.terms != new.terms OR old.state != new.state BEGIN
    INSERT INTO observation_index (observation_index, rowid, terms)
        SELECT 'delete', old.number, old.terms WHERE old.state = 'active';
    INSERT INTO observation_index (rowid, terms) SELECT new.number, new.terms WHERE new.state = 'active';
END;
CREATE TRIGGER IF NOT EXISTS observation_dropped AFTER DELETE ON observations WHEN old.state = 'active' BEGIN
    INSERT INTO observation_index (observation_index, rowid, terms) VALUES ('delete', old.number, old.terms);
END;
