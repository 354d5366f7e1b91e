-- Journal, version 1, as the first release wrote it: no record has "citations". Frozen; never edit.
PRAGMA application_id = 1987209034;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
CREATE TABLE turns (
    conversation TEXT NOT NULL, number INTEGER NOT NULL, unix_s REAL NOT NULL,
    day TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (conversation, number));
CREATE INDEX turns_by_time ON turns (unix_s);
CREATE TABLE audio (
    conversation TEXT NOT NULL, number INTEGER NOT NULL, unix_s REAL NOT NULL,
    flac BLOB NOT NULL, PRIMARY KEY (conversation, number));

INSERT INTO turns VALUES ('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 1, 1772467200.0, '2026-03-02', '{
    "heard": "How much is a kayak?",
    "query": "How much is a kayak?",
    "outcome": "answered",
    "reply": "A single kayak costs $18 an hour.",
    "spoken": "A single kayak costs eighteen dollars an hour.",
    "source": "hours",
    "evidence": "A single kayak costs $18 an hour.",
    "method": "extracted",
    "checks": [{"name": "quantities", "passed": false, "detail": "$80 is not in the evidence"}],
    "drafts": [{"text": "It costs $80.", "checks": [{"name": "quantities", "passed": false, "detail": "$80 is not in the evidence"}]}],
    "candidates": [{"source": "hours", "text": "A single kayak costs $18 an hour.", "similarity": 0.7, "confidence": 0.9, "note": ""}],
    "similarity": 0.7,
    "confidence": 0.9,
    "reason": null,
    "task": null,
    "analysis": null,
    "timings_ms": {"route": 9.0, "voice_to_voice": 640.0},
    "interrupted": true,
    "conversation": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "number": 1,
    "at": "2026-03-02T10:00:00.000-06:00"}');

INSERT INTO turns VALUES ('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 2, 1772467209.0, '2026-03-02', '{
    "heard": "Do you sell bait?",
    "query": "Do you sell bait?",
    "outcome": "refused",
    "reply": "Sorry, I do not know.",
    "spoken": "Sorry, I do not know.",
    "source": null,
    "evidence": null,
    "method": null,
    "checks": [],
    "drafts": [],
    "candidates": [{"source": "hours", "text": "A single kayak costs $18 an hour.", "similarity": 0.1, "confidence": null, "note": ""}],
    "similarity": 0.1,
    "confidence": null,
    "reason": "no passage is near the question",
    "task": null,
    "analysis": null,
    "timings_ms": {"route": 8.0, "voice_to_voice": null},
    "interrupted": false,
    "conversation": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "number": 2,
    "at": "2026-03-02T10:00:09.000-06:00"}');

INSERT INTO turns VALUES ('bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', 1, 1772557200.0, '2026-03-03', '{
    "heard": "yes",
    "query": "yes",
    "outcome": "task",
    "reply": "I have taken your request.",
    "spoken": "I have taken your request.",
    "source": null,
    "evidence": null,
    "method": null,
    "checks": [],
    "drafts": [],
    "candidates": [],
    "similarity": null,
    "confidence": null,
    "reason": null,
    "task": {"name": "cancel_hire", "state": "done", "values": {"booking": "QK101"}, "request": "r1"},
    "analysis": {"words": "yes", "in_scope": true, "format_ok": null, "task": "cancel_hire", "value": null, "disagreed": false},
    "timings_ms": {"route": 9.0},
    "interrupted": false,
    "conversation": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb",
    "number": 1,
    "at": "2026-03-03T11:00:00.000-06:00"}');

INSERT INTO audio VALUES ('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 1, 1772467200.0,
    X'664c6143000000221000100000000c00000c03e800f0000000a004dbc66d8e4559769bb38a92cd6f7d9d84000028200000007265666572656e6365206c6962464c414320312e342e3320323032333036323300000000fff86508009f21000000692d');
