-- A copy of the sync server's lesson and evidence records. Those that are `unsent` are this machine's outbox.
CREATE TABLE IF NOT EXISTS sync_records (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    machine TEXT NOT NULL,
    body TEXT NOT NULL,
    own INTEGER NOT NULL,
    unsent INTEGER NOT NULL,
    PRIMARY KEY (kind, key, machine)
) WITHOUT ROWID;

-- How each lesson stood when it was last exchanged. It tells a change made here from one made elsewhere.
CREATE TABLE IF NOT EXISTS sync_agreed (key TEXT PRIMARY KEY, lesson TEXT NOT NULL, agreed TEXT NOT NULL) WITHOUT ROWID;

-- What other machines have counted.
CREATE VIEW IF NOT EXISTS team_effect AS
SELECT lesson, count(*) AS machines,
    sum(json_extract(body, '$.delivered')) AS delivered,
    sum(json_extract(body, '$.held')) AS held,
    sum(json_extract(body, '$.ignored')) AS ignored
FROM sync_agreed JOIN sync_records USING (key)
WHERE kind = 'evidence' AND NOT own AND json_extract(body, '$.delivered') > 0
GROUP BY lesson;
