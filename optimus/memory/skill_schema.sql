-- Every version of every skill. None is ever deleted.
CREATE TABLE skills (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    shape BLOB NOT NULL,
    goal TEXT,
    body TEXT NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE UNIQUE INDEX live_skills ON skills (name) WHERE state = 'live';
CREATE INDEX skills_by_name ON skills (name);
CREATE INDEX skills_by_shape ON skills (shape);
CREATE INDEX skills_by_goal ON skills (goal);

-- A run names its skill by key, since what is learned aside holds runs without their skills.
CREATE TABLE skill_runs (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    skill BLOB NOT NULL,
    success INTEGER NOT NULL,
    ticks INTEGER NOT NULL
);
CREATE INDEX runs_by_skill ON skill_runs (skill);
