-- Request store, version 3. Frozen once released; then never edit.
-- KB stands for the knowledge folder's path.
PRAGMA application_id = 1987209042;
PRAGMA user_version = 3;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE requests (
            id TEXT PRIMARY KEY, folder TEXT NOT NULL, record TEXT NOT NULL,
            deliver INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
            due_s REAL NOT NULL DEFAULT 0, delivered INTEGER NOT NULL DEFAULT 0, error TEXT, folder_id TEXT, recipient TEXT, link TEXT, retry_at_s REAL NOT NULL DEFAULT 0, reached TEXT NOT NULL DEFAULT '', done_s REAL, thread TEXT, phone AS (json_extract(record, '$.values.phone')), details AS (json_extract(record, '$.task') || nullif(lower(json_remove(json_extract(record, '$.values'), '$.earlier')), '{}')));
INSERT INTO "requests" VALUES('r7','''KB''','{"version": 1, "id": "r7", "at": "2026-12-30T10:00:07.000-06:00", "task": "message", "values": {"message": "Do you sell bait?", "phone": "5550142"}, "conversation": "dddddddddddddddddddddddddddddddd", "confirmed": true, "amends": null}',1,1,0.0,1,NULL,NULL,'87ba10a36656ed44099d0c4ad1864dc254accfa254a0fe9f24e08d02a5d1a697',NULL,60.0,'',1.79876120678340578077e+09,'r7');
INSERT INTO "requests" VALUES('r8','''KB''','{"version": 1, "id": "r8", "at": "2026-12-30T10:00:08.000-06:00", "task": "message", "values": {"message": "Worms, I mean."}, "conversation": "dddddddddddddddddddddddddddddddd", "confirmed": false, "amends": "r7"}',1,0,0.0,0,NULL,NULL,'87ba10a36656ed44099d0c4ad1864dc254accfa254a0fe9f24e08d02a5d1a697',NULL,0.0,'',NULL,'r7');
CREATE INDEX by_phone ON requests (phone);
CREATE INDEX by_details ON requests (details);
CREATE INDEX by_thread ON requests (folder, folder_id, recipient, thread, done_s);
COMMIT;
