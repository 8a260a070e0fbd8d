CREATE TABLE IF NOT EXISTS research (
    number INTEGER PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    profile TEXT NOT NULL,
    note TEXT NOT NULL
);
CREATE VIRTUAL TABLE IF NOT EXISTS research_index USING fts5(
    terms, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
