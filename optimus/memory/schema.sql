CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

-- What has been taken in, so that repeating it cannot bring back rows that were since dropped.
CREATE TABLE lessons (key BLOB PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE clips (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL UNIQUE,
    sub_goal TEXT NOT NULL,
    verdict TEXT NOT NULL,
    predicament TEXT,
    achieved INTEGER NOT NULL,
    context TEXT NOT NULL,
    signs BLOB NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX clips_by_kind ON clips (model, verdict, sub_goal);

CREATE TABLE frames (id INTEGER PRIMARY KEY, clip INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE, image BLOB NOT NULL);
CREATE INDEX frames_by_clip ON frames (clip);

CREATE TABLE plans (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    item TEXT NOT NULL,
    success INTEGER NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    game TEXT NOT NULL,
    action TEXT NOT NULL,
    item TEXT NOT NULL,
    refused INTEGER NOT NULL,
    body TEXT NOT NULL
);
