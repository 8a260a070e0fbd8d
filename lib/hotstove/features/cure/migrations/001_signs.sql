-- Calls that a cure would have changed, beyond the failures that the miner keeps. signs.py names the signs.
CREATE TABLE cure_signs (sign TEXT NOT NULL, session TEXT NOT NULL, call TEXT NOT NULL);

-- What has to be remembered of a conversation from one Stop to the next.
CREATE TABLE cure_conversations (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    state TEXT NOT NULL,
    updated REAL NOT NULL,
    PRIMARY KEY (session, agent)
) WITHOUT ROWID;
