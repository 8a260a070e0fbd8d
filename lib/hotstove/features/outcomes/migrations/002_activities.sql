-- A plainer name. ALTER TABLE would parse the whole schema again, which doubles the cost of a new store.
CREATE TABLE activities (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    activity TEXT NOT NULL,
    PRIMARY KEY (session, agent)
);
INSERT INTO activities SELECT session, agent, trail FROM trails ORDER BY rowid;
DROP TABLE trails;
