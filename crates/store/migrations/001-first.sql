CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    -- The last entry of the branch that is shown.
    head INTEGER,
    draft TEXT NOT NULL DEFAULT '',
    -- One that is 'running' when the file is opened was cut off.
    standing TEXT NOT NULL DEFAULT 'idle',
    shelf TEXT NOT NULL DEFAULT 'recent',
    -- Deleted, while that can still be undone.
    discarded INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    parent INTEGER,
    at INTEGER NOT NULL,
    body TEXT NOT NULL,
    -- The call whose fate it records.
    call TEXT
) STRICT;
CREATE INDEX entries_by_conversation ON entries (conversation);
CREATE INDEX entries_by_parent ON entries (conversation, parent);
CREATE INDEX entries_by_call ON entries (conversation, call) WHERE call IS NOT NULL;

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
    -- 1 by the person, 2 by the latest briefing.
    pinned INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Only the latest is kept.
CREATE TABLE briefings (
    connection TEXT PRIMARY KEY REFERENCES services ON DELETE CASCADE,
    at INTEGER NOT NULL,
    briefing TEXT NOT NULL,
    also TEXT NOT NULL
) STRICT;

CREATE TABLE instruction_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;

-- The attachments of a draft. The row with no conversation is the new one's.
CREATE TABLE unsent_attachments (
    conversation INTEGER UNIQUE REFERENCES conversations ON DELETE CASCADE,
    at INTEGER NOT NULL,
    attachments TEXT NOT NULL
) STRICT;

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;

-- Search. A row's key is 2^48 times its kind (see search.rs), plus its id. A write only notes its key as due, and
-- the next search indexes it.
CREATE VIRTUAL TABLE search_index USING fts5 (words, tokenize = 'ascii', content = '', contentless_delete = 1);
CREATE TABLE search_due (key INTEGER PRIMARY KEY, edits INTEGER NOT NULL DEFAULT 0) STRICT;

CREATE TRIGGER conversations_added AFTER INSERT ON conversations BEGIN
    INSERT INTO search_due (key) VALUES ((1 << 48) + new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER conversations_edited AFTER UPDATE OF title ON conversations BEGIN
    INSERT INTO search_due (key) VALUES ((1 << 48) + new.id) ON CONFLICT DO UPDATE SET edits = edits + 1;
END;
CREATE TRIGGER conversations_deleted AFTER DELETE ON conversations BEGIN
    DELETE FROM search_due WHERE key = (1 << 48) + old.id;
    DELETE FROM search_index WHERE rowid = (1 << 48) + old.id;
END;

CREATE TRIGGER entries_added AFTER INSERT ON entries BEGIN
    INSERT INTO search_due (key) VALUES ((iif(new.call IS NULL, 2, 5) << 48) + new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER entries_edited AFTER UPDATE OF body ON entries BEGIN
    INSERT INTO search_due (key) VALUES ((2 << 48) + new.id) ON CONFLICT DO UPDATE SET edits = edits + 1;
END;
CREATE TRIGGER entries_deleted AFTER DELETE ON entries BEGIN
    DELETE FROM search_due WHERE key = (iif(old.call IS NULL, 2, 5) << 48) + old.id;
    DELETE FROM search_index WHERE rowid = (iif(old.call IS NULL, 2, 5) << 48) + old.id;
END;

CREATE TRIGGER changes_added AFTER INSERT ON changes BEGIN
    INSERT INTO search_due (key) VALUES ((3 << 48) + new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER changes_edited AFTER UPDATE OF state, arguments ON changes BEGIN
    INSERT INTO search_due (key) VALUES ((3 << 48) + new.id) ON CONFLICT DO UPDATE SET edits = edits + 1;
END;
CREATE TRIGGER changes_deleted AFTER DELETE ON changes BEGIN
    DELETE FROM search_due WHERE key = (3 << 48) + old.id;
    DELETE FROM search_index WHERE rowid = (3 << 48) + old.id;
END;

CREATE TRIGGER records_added AFTER INSERT ON records BEGIN
    INSERT INTO search_due (key) VALUES ((4 << 48) + new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER records_edited AFTER UPDATE OF record ON records BEGIN
    INSERT INTO search_due (key) VALUES ((4 << 48) + new.id) ON CONFLICT DO UPDATE SET edits = edits + 1;
END;
CREATE TRIGGER records_deleted AFTER DELETE ON records BEGIN
    DELETE FROM search_due WHERE key = (4 << 48) + old.id;
    DELETE FROM search_index WHERE rowid = (4 << 48) + old.id;
END;
