import json

import pytest

from tests.fakes import FakeJudge, FakeLanguageModel
from voicerag.answer.records import Evidence
from voicerag.answer.word.wording import Wording
from voicerag.budget import Budget, Cancelled
from voicerag.inference.judge import load_judge
from voicerag.inference.llm import load_llm
from voicerag.settings.models import ModelSettings
from voicerag.settings.reply import ReplySettings

QUESTION = "When does the pool open on Friday?"
ROW = Evidence("Pool, Friday: opens 9 a.m., closes 6 p.m.", "hours", is_row=True)
RIGHT, WRONG = "The pool opens at 9 a.m. on Friday.", "The pool opens at 6 p.m. on Friday."


def scripted(*answers):
    return FakeLanguageModel(
        *(json.dumps({"answer": a}) if isinstance(a, str) else a for a in answers)
    )


def word(llm, question=QUESTION, evidence=ROW, *, mode="generate", judge=None, budget=None):
    wording = Wording(ReplySettings(mode=mode), judge or FakeJudge(), llm)
    return wording.word(question, evidence, budget or Budget())


def timed_by(llm, seconds_a_draft):
    return Budget(timed=True, clock=lambda: len(llm.calls) * seconds_a_draft)


def test_a_draft_that_passes_is_spoken_with_its_checks():
    worded = word(scripted(RIGHT))
    assert (worded.reply, worded.method) == (RIGHT, "generated")
    assert {"scope", "entailment"} <= {check.name for check in worded.checks}


def test_the_retry_differs_only_by_naming_the_fault():
    llm = scripted(WRONG, RIGHT)
    worded = word(llm)
    assert (worded.reply, worded.method) == (RIGHT, "retried")
    assert [draft.text for draft in worded.drafts] == [WRONG, RIGHT]
    assert all(check.passed for check in worded.checks)
    (first, grammar), (second, same_grammar) = llm.calls
    assert (first[:-1], grammar) == (second[:-1], same_grammar)
    assert second[-1].content.startswith(first[-1].content)
    assert "6 p.m. belongs to" in second[-1].content


def test_two_wrong_drafts_leave_the_evidence_and_never_reach_the_judge():
    judge = FakeJudge()
    worded = word(scripted(WRONG, WRONG), judge=judge)
    assert (worded.reply, worded.method, worded.checks) == (ROW.text, "extracted", ())
    assert (len(worded.drafts), judge.prompts) == (2, [])


def test_the_judges_refusal_earns_no_retry():
    llm = scripted(RIGHT, RIGHT)
    assert word(llm, judge=FakeJudge(lambda prompt: -5.0)).method == "extracted"
    assert len(llm.calls) == 1


def test_correction_keeps_what_is_supported_and_adds_what_is_missing():
    evidence = Evidence("A map costs $4. Guides must be booked.", "shop")
    draft = "A map is $4. Guides cost $9."
    worded = word(scripted(draft, draft), "Tell me about maps", evidence)
    assert (worded.reply, worded.method) == ("A map is $4. Guides must be booked.", "corrected")


@pytest.mark.parametrize("verdict", ["Yes", "No"])
def test_no_yes_or_no_is_added_to_the_evidence(verdict):
    evidence = Evidence("We send riders to the town shop for repairs.", "a")
    draft = f"{verdict}, we send riders to the town shop for repairs."
    assert word(scripted(draft, draft), "Do you do repairs?", evidence).reply == evidence.text


def test_a_draft_may_not_add_a_yes_to_a_row():
    draft = f"Yes, {RIGHT[0].lower()}{RIGHT[1:]}"
    worded = word(scripted(draft, RIGHT), "Is the pool open on Friday?")
    assert "verdict" in [check.name for check in worded.drafts[0].checks if not check.passed]


def test_a_copy_of_the_evidence_is_extracted():
    assert word(scripted(ROW.text)).method == "extracted"


@pytest.mark.parametrize("output", [RuntimeError("no memory"), None, "not JSON"])
def test_the_evidence_is_read_when_the_llm_fails(output):
    worded = word(FakeLanguageModel(output))
    assert (worded.reply, worded.method) == (ROW.text, "extracted")
    assert not worded.drafts[0].checks[0].passed


def test_the_evidence_is_read_past_the_deadline():
    llm = scripted(RIGHT)
    worded = word(llm, budget=timed_by(llm, 2))
    assert worded.reply == ROW.text
    assert worded.drafts[0].checks[0].detail == "past the deadline"


@pytest.mark.parametrize(("seconds", "method"), [(0.5, "retried"), (1, "extracted")])
def test_a_retry_starts_only_if_it_can_finish(seconds, method):
    llm = scripted(WRONG, RIGHT)
    assert word(llm, budget=timed_by(llm, seconds)).method == method
    assert len(llm.calls) == (2 if method == "retried" else 1)


def test_cancelling_is_not_taken_for_a_failure():
    llm = scripted(RIGHT)
    with pytest.raises(Cancelled):
        word(llm, budget=Budget(cancelled=lambda: bool(llm.calls)))


@pytest.mark.parametrize(
    ("mode", "question", "evidence", "asks"),
    [
        ("read", QUESTION, ROW, False),
        ("auto", QUESTION, ROW, True),
        ("auto", "Do you sell maps?", Evidence("We sell maps.", "a"), False),
        ("auto", "Do you sell maps?", Evidence("Yes, we sell maps.", "a"), False),
        ("auto", "Do you sell maps?", Evidence("Maps: no.", "a"), False),
        ("auto", "Where are maps?", Evidence("Maps are at the gate.", "a"), False),
        ("auto", QUESTION, Evidence("On Friday we open at 9 a.m. and close at 6 p.m.", "a"), True),
    ],
)
def test_the_mode_decides_whether_the_llm_is_asked(mode, question, evidence, asks):
    llm = scripted(None)
    word(llm, question, evidence, mode=mode)
    assert bool(llm.calls) is asks


@pytest.mark.real
@pytest.mark.parametrize(
    ("question", "evidence", "wanted"),
    [
        (QUESTION, ROW, "opens at 9 a.m."),
        ("How much is a tour?", Evidence("Tour: price $12.", "shop", is_row=True), "$12."),
    ],
)
def test_the_real_models_word_a_reply(question, evidence, wanted):
    models = ModelSettings()
    worded = word(load_llm(models), question, evidence, mode="auto", judge=load_judge(models))
    assert worded.method == "generated"
    assert wanted in worded.reply


@pytest.mark.parametrize(
    ("seconds_a_draft", "least_asked", "most_asked"), [(0.1, 60, 60), (0.5, 2, 3)]
)
def test_auto_stops_asking_an_llm_that_is_too_slow_but_tries_it_now_and_then(
    seconds_a_draft, least_asked, most_asked
):
    llm = scripted(*[RIGHT] * 60)
    wording = Wording(ReplySettings(), FakeJudge(), llm)
    replies = {wording.word(QUESTION, ROW, timed_by(llm, seconds_a_draft)).reply for _ in range(60)}
    assert least_asked <= len(llm.calls) <= most_asked
    assert replies == {RIGHT if seconds_a_draft < 0.3 else ROW.text}


def test_a_slow_timed_turn_does_not_change_an_untimed_one():
    llm = scripted(RIGHT, RIGHT)
    wording = Wording(ReplySettings(), FakeJudge(), llm)
    wording.word(QUESTION, ROW, timed_by(llm, 9))
    assert wording.word(QUESTION, ROW, Budget()).reply == RIGHT
