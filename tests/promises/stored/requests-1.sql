-- Request store, version 1, as the first release wrote it. Frozen; never edit.
-- KB stands for the knowledge folder's path. The folder of r4 has since moved.
PRAGMA application_id = 1987209042;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
CREATE TABLE requests (
    id TEXT PRIMARY KEY, folder TEXT NOT NULL, record TEXT NOT NULL,
    deliver INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
    due_s REAL NOT NULL DEFAULT 0, delivered INTEGER NOT NULL DEFAULT 0, error TEXT);

INSERT INTO requests VALUES ('r1', '''KB''',
    '{"version": 1, "id": "r1", "at": "2026-03-03T11:00:00.000-06:00", "task": "cancel_hire", "values": {"booking": "QK101"}, "conversation": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"}',
    0, 0, 0, 0, NULL);

INSERT INTO requests VALUES ('r2', '''KB''',
    '{"version": 1, "id": "r2", "at": "2026-03-03T11:00:00.000-06:00", "task": "cancel_hire", "values": {"booking": "QK102"}, "conversation": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"}',
    1, 2, 1772557300, 0, 'exit status 1');

INSERT INTO requests VALUES ('r3', '''KB''',
    '{"version": 1, "id": "r3", "at": "2026-03-03T11:00:00.000-06:00", "task": "cancel_hire", "values": {"booking": "QK103"}, "conversation": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"}',
    1, 1, 1772557300, 1, NULL);

INSERT INTO requests VALUES ('r4', '''/srv/old/kb''',
    '{"version": 1, "id": "r4", "at": "2026-03-03T11:00:00.000-06:00", "task": "cancel_hire", "values": {"booking": "QK104"}, "conversation": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"}',
    0, 0, 0, 0, NULL);
