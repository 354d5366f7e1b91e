import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.dialog.scripted import dialog, talk
from voicerag.budget import Budget, Cancelled
from voicerag.errors import VoiceragError
from voicerag.settings.journal import JournalSettings
from voicerag.storage.journal import Journal, read_records


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), (" \n", "empty"), ("a" * 2001, "2,000"), ("\udcff", "UTF-8")]
)
def test_a_bad_question_is_an_error(text, cause):
    with pytest.raises(VoiceragError, match=cause):
        talk(text)


def test_the_limit_itself_is_allowed():
    assert talk("a" * 2000)[0].outcome == "refused"


def test_only_commit_has_effects():
    taken = []
    conversation = dialog(take=taken.append)
    conversation.prepare("call me back", Budget())
    assert not conversation.expects_answer
    conversation.ask("cancel my service ABC123")
    prepared = conversation.prepare("yes", Budget())
    assert not taken
    turn = conversation.commit(prepared)
    assert [(r.id, r.values) for r in taken] == [(turn.task.request, {"job": "ABC123"})]
    assert (turn.number, conversation.expects_answer) == (2, False)


def test_preparing_can_be_cancelled():
    with pytest.raises(Cancelled):
        dialog().prepare("hello", Budget(cancelled=lambda: True))


def test_a_request_that_cannot_be_stored_is_said_not_to_be_taken():
    def fail(request):
        raise VoiceragError("The disk is full.")

    _, turn, again = talk("cancel my service ABC123", "yes", "pardon?", take=fail)
    assert turn.task.state == "abandoned"
    assert all("not taken" in text for text in (turn.reply, turn.spoken, again.reply))


def test_only_goodbye_ends_the_conversation():
    conversation = dialog()
    goodbye = conversation.prepare("bye", Budget())
    conversation.commit(goodbye)
    assert goodbye.ends_conversation
    assert not conversation.prepare("thanks", Budget()).ends_conversation


def test_a_turn_is_stored_at_commit_and_updated_after_playback(tmp_path):
    journal = Journal(tmp_path / "journal.db", JournalSettings())
    conversation = dialog(journal=journal)
    turn = conversation.ask("cancel my service")
    conversation.finish(turn, timings_ms={"voice_to_voice": 700}, interrupted=True)
    journal.close()
    (stored,) = read_records(tmp_path / "journal.db", None)
    assert stored["interrupted"]
    assert stored["task"]["state"] == "collecting"
    assert {"route", "voice_to_voice"} <= set(stored["timings_ms"])


@given(st.sampled_from(["hi", "call me back", "cancel my service ABC123"]), st.text(max_size=40))
def test_any_text_gets_a_turn(opening, text):
    assert talk(opening, f"x{text}")[1].heard == f"x{text}"
