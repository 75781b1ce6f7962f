CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    -- The last entry of the branch that is shown.
    head INTEGER,
    draft TEXT NOT NULL DEFAULT '',
    -- One that is 'running' when the file is opened was cut off.
    standing TEXT NOT NULL DEFAULT 'idle'
) STRICT;

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    parent INTEGER,
    at INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_conversation ON entries (conversation);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER REFERENCES conversations ON DELETE SET NULL,
    origin TEXT NOT NULL,
    connection TEXT NOT NULL,
    destination TEXT NOT NULL,
    account TEXT,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL,
    scrubbed TEXT NOT NULL,
    destructive INTEGER NOT NULL,
    confirmations TEXT NOT NULL,
    allowable TEXT,
    state TEXT NOT NULL,
    automatic INTEGER NOT NULL,
    reason TEXT,
    output TEXT,
    ruling TEXT,
    tracking TEXT,
    awaits_check INTEGER NOT NULL DEFAULT 0,
    corrected INTEGER NOT NULL DEFAULT 0,
    dismissed INTEGER NOT NULL DEFAULT 0,
    proposed_at INTEGER NOT NULL,
    queued_at INTEGER,
    sent_at INTEGER,
    updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX changes_by_conversation ON changes (conversation);
CREATE INDEX changes_by_state ON changes (state);
CREATE INDEX changes_by_sheet ON changes (origin ->> 'sheet');
CREATE INDEX changes_by_time_sent ON changes (sent_at);

-- "Always allow". It holds only while all of these are as they were.
CREATE TABLE allowances (
    connection TEXT NOT NULL,
    tool TEXT NOT NULL,
    destination TEXT NOT NULL,
    account TEXT,
    definition TEXT NOT NULL,
    PRIMARY KEY (connection, tool)
) STRICT;

-- Each service as it was when last connected, so that forms work with no signal.
CREATE TABLE services (
    connection TEXT PRIMARY KEY,
    destination TEXT NOT NULL,
    account TEXT,
    server_name TEXT,
    tools TEXT NOT NULL
) STRICT;

CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    connection TEXT NOT NULL REFERENCES services ON DELETE CASCADE,
    identity TEXT NOT NULL UNIQUE,
    read TEXT NOT NULL,
    key TEXT NOT NULL,
    record TEXT NOT NULL,
    read_at INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE instruction_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
