"""The journal's tables, as each version made them."""

from voicerag.storage.database import Schema

_FIRST = (
    """CREATE TABLE turns (
        conversation TEXT NOT NULL, number INTEGER NOT NULL, unix_s REAL NOT NULL,
        day TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (conversation, number))""",
    "CREATE INDEX turns_by_time ON turns (unix_s)",
    """CREATE TABLE audio (
        conversation TEXT NOT NULL, number INTEGER NOT NULL, unix_s REAL NOT NULL,
        flac BLOB NOT NULL, PRIMARY KEY (conversation, number))""",
)
# A record is long, so calls are found and counted by a short summary of each turn.
_SUMMARISE = """INSERT INTO summaries SELECT conversation, number, unix_s, day,
    json_extract(record, '$.outcome'),
    CASE WHEN json_extract(record, '$.reason') = 'repeated refusals' THEN 'refused'
         WHEN json_extract(record, '$.offer') = 'passage' THEN 'offered'
         ELSE json_extract(record, '$.outcome') END,
    json_extract(record, '$.task.request') NOT NULL,
    json_extract(record, '$.timings_ms.voice_to_voice'),
    json_extract(record, '$.heard') || char(10) || json_extract(record, '$.reply')
    FROM turns WHERE json_valid(record)"""
_SECOND = (
    """CREATE TABLE folders (
        id INTEGER PRIMARY KEY, folder TEXT NOT NULL, folder_id TEXT, recipient TEXT, link TEXT,
        retention_days INTEGER NOT NULL)""",
    "CREATE TABLE conversations (conversation TEXT PRIMARY KEY, folder INTEGER NOT NULL)",
    "CREATE TABLE upgrade (unix_s REAL NOT NULL)",
    "INSERT INTO upgrade VALUES (strftime('%s', 'now'))",
    """CREATE TABLE summaries (
        conversation TEXT, number INTEGER, unix_s REAL, day TEXT, outcome TEXT, kind TEXT,
        left_request INTEGER, delay_ms REAL, words TEXT, PRIMARY KEY (conversation, number))
        WITHOUT ROWID""",
    "CREATE INDEX summaries_by_day ON summaries (day)",
    _SUMMARISE,
    # An offer of a passage that is taken up was a question back, and no failure.
    f"""CREATE TRIGGER summarise AFTER INSERT ON turns BEGIN
        {_SUMMARISE} AND rowid = NEW.rowid;
        UPDATE summaries SET kind = outcome WHERE conversation = NEW.conversation
        AND kind = 'offered' AND json_extract(NEW.record, '$.outcome') = 'answered'
        AND json_extract(NEW.record, '$.query') = (SELECT json_extract(record, '$.query') FROM turns
            WHERE (conversation, number) = (summaries.conversation, summaries.number)); END""",
    """CREATE TRIGGER time_reply AFTER UPDATE ON turns WHEN json_valid(NEW.record) BEGIN
        UPDATE summaries SET delay_ms = json_extract(NEW.record, '$.timings_ms.voice_to_voice')
        WHERE (conversation, number) = (NEW.conversation, NEW.number); END""",
    """CREATE TRIGGER forget AFTER DELETE ON turns BEGIN
        DELETE FROM summaries WHERE (conversation, number) = (OLD.conversation, OLD.number); END""",
)
SCHEMA = Schema(name="journal", tag=b"vrgJ", statements=_FIRST, migrations=(_SECOND,))
