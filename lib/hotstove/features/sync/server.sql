CREATE SCHEMA IF NOT EXISTS hotstove;

CREATE TABLE hotstove.format (number integer NOT NULL);
INSERT INTO hotstove.format VALUES (1);

-- `project` is a digest. A new `epoch` tells machines that this is not the database that they knew.
CREATE TABLE hotstove.projects (
    project text PRIMARY KEY,
    epoch uuid NOT NULL DEFAULT gen_random_uuid(),
    position bigint NOT NULL DEFAULT 0
);

-- Where each machine's last batch ended. One that remembers a later batch sends everything again.
CREATE TABLE hotstove.machines (
    project text REFERENCES hotstove.projects ON DELETE CASCADE,
    machine text,
    position bigint NOT NULL,
    PRIMARY KEY (project, machine)
);

-- `features` is the embedding as text, so that pgvector can be added at any time.
CREATE TABLE hotstove.records (
    project text REFERENCES hotstove.projects ON DELETE CASCADE,
    kind text,
    key text,
    machine text,
    position bigint NOT NULL,
    body json NOT NULL CHECK (octet_length(body::text) <= 32768),
    features text,
    PRIMARY KEY (project, kind, key, machine)
);
CREATE INDEX ON hotstove.records (project, kind, position);
