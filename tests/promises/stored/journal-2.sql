-- Journal, version 2. Frozen once released; then never edit.
-- KB stands for the knowledge folder's path.
PRAGMA application_id = 1987209034;
PRAGMA user_version = 2;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE audio (
        conversation TEXT NOT NULL, number INTEGER NOT NULL, unix_s REAL NOT NULL,
        flac BLOB NOT NULL, PRIMARY KEY (conversation, number));
INSERT INTO "audio" VALUES('dddddddddddddddddddddddddddddddd',1,1798646401.0,X'664C6143000000221000100000000C00000C03E800F0000000A004DBC66D8E4559769BB38A92CD6F7D9D84000028200000007265666572656E6365206C6962464C414320312E342E3320323032333036323300000000FFF86508009F21000000692D');
CREATE TABLE conversations (conversation TEXT PRIMARY KEY, folder INTEGER NOT NULL);
INSERT INTO "conversations" VALUES('dddddddddddddddddddddddddddddddd',1);
INSERT INTO "conversations" VALUES('eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee',1);
CREATE TABLE folders (
        id INTEGER PRIMARY KEY, folder TEXT NOT NULL, folder_id TEXT, recipient TEXT, link TEXT,
        retention_days INTEGER NOT NULL);
INSERT INTO "folders" VALUES(1,'''KB''',NULL,'87ba10a36656ed44099d0c4ad1864dc254accfa254a0fe9f24e08d02a5d1a697',NULL,36500);
CREATE TABLE summaries (
        conversation TEXT, number INTEGER, unix_s REAL, day TEXT, outcome TEXT, kind TEXT,
        left_request INTEGER, delay_ms REAL, words TEXT, PRIMARY KEY (conversation, number))
        WITHOUT ROWID;
INSERT INTO "summaries" VALUES('dddddddddddddddddddddddddddddddd',1,1798646401.0,'2026-12-30','answered','answered',0,640.0,'How much is a kayak?
A single kayak costs $18 an hour.');
INSERT INTO "summaries" VALUES('dddddddddddddddddddddddddddddddd',2,1798646402.0,'2026-12-30','refused','refused',0,NULL,'Do you sell bait?
I don''t know.');
INSERT INTO "summaries" VALUES('eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee',1,1798646403.0,'2026-12-30','smalltalk','smalltalk',0,NULL,'Hello
Hello.');
CREATE TABLE turns (
        conversation TEXT NOT NULL, number INTEGER NOT NULL, unix_s REAL NOT NULL,
        day TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (conversation, number));
INSERT INTO "turns" VALUES('dddddddddddddddddddddddddddddddd',1,1798646401.0,'2026-12-30','{"heard": "How much is a kayak?", "query": "How much is a kayak?", "outcome": "answered", "reply": "A single kayak costs $18 an hour.", "spoken": "", "source": "hours", "evidence": "A single kayak costs $18 an hour.", "citations": [{"source": "hours", "evidence": "A single kayak costs $18 an hour."}], "method": "extracted", "offer": null, "checks": [], "drafts": [], "candidates": [], "similarity": null, "confidence": null, "reason": null, "task": null, "analysis": null, "timings_ms": {"voice_to_voice": 640.0}, "interrupted": false, "conversation": "dddddddddddddddddddddddddddddddd", "number": 1, "at": "2026-12-30T10:00:01.000-06:00"}');
INSERT INTO "turns" VALUES('dddddddddddddddddddddddddddddddd',2,1798646402.0,'2026-12-30','{"heard": "Do you sell bait?", "query": "Do you sell bait?", "outcome": "refused", "reply": "I don''t know.", "spoken": "", "source": null, "evidence": null, "citations": [], "method": null, "offer": "message", "checks": [], "drafts": [], "candidates": [], "similarity": null, "confidence": null, "reason": null, "task": null, "analysis": null, "timings_ms": {}, "interrupted": false, "conversation": "dddddddddddddddddddddddddddddddd", "number": 2, "at": "2026-12-30T10:00:02.000-06:00"}');
INSERT INTO "turns" VALUES('eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee',1,1798646403.0,'2026-12-30','{"heard": "Hello", "query": "Hello", "outcome": "smalltalk", "reply": "Hello.", "spoken": "", "source": null, "evidence": null, "citations": [], "method": null, "offer": null, "checks": [], "drafts": [], "candidates": [], "similarity": null, "confidence": null, "reason": null, "task": null, "analysis": null, "timings_ms": {}, "interrupted": false, "conversation": "eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee", "number": 1, "at": "2026-12-30T10:00:03.000-06:00"}');
CREATE TABLE upgrade (unix_s REAL NOT NULL);
INSERT INTO "upgrade" VALUES(1798761206.0);
CREATE INDEX turns_by_time ON turns (unix_s);
CREATE INDEX summaries_by_day ON summaries (day);
CREATE TRIGGER summarise AFTER INSERT ON turns BEGIN
        INSERT INTO summaries SELECT conversation, number, unix_s, day,
    json_extract(record, '$.outcome'),
    CASE WHEN json_extract(record, '$.reason') = 'repeated refusals' THEN 'refused'
         WHEN json_extract(record, '$.offer') = 'passage' THEN 'offered'
         ELSE json_extract(record, '$.outcome') END,
    json_extract(record, '$.task.request') NOT NULL,
    json_extract(record, '$.timings_ms.voice_to_voice'),
    json_extract(record, '$.heard') || char(10) || json_extract(record, '$.reply')
    FROM turns WHERE json_valid(record) AND rowid = NEW.rowid;
        UPDATE summaries SET kind = outcome WHERE conversation = NEW.conversation
        AND kind = 'offered' AND json_extract(NEW.record, '$.outcome') = 'answered'
        AND json_extract(NEW.record, '$.query') = (SELECT json_extract(record, '$.query') FROM turns
            WHERE (conversation, number) = (summaries.conversation, summaries.number)); END;
CREATE TRIGGER time_reply AFTER UPDATE ON turns WHEN json_valid(NEW.record) BEGIN
        UPDATE summaries SET delay_ms = json_extract(NEW.record, '$.timings_ms.voice_to_voice')
        WHERE (conversation, number) = (NEW.conversation, NEW.number); END;
CREATE TRIGGER forget AFTER DELETE ON turns BEGIN
        DELETE FROM summaries WHERE (conversation, number) = (OLD.conversation, OLD.number); END;
COMMIT;
