import json
from datetime import date
from pathlib import Path

import pytest

from tests import indexes
from tests.fakes import FakeEmbedder, FakeJudge
from tests.indexes import index_of
from voicerag.budget import Budget, Cancelled
from voicerag.bundled import SAMPLE_KB
from voicerag.cli.options import ReplyMode, settings_for
from voicerag.engine import Engine
from voicerag.index.index import build_index

CASES = Path(__file__).parents[3] / "fixtures" / "cases.jsonl"
HOURS = """# Hours
We open Monday through Friday at 8 a.m.

We open on Saturday at 10 a.m.

We are closed December 24 to 26."""


def select(query, *, index=None, **options):
    index = index or index_of(hours=HOURS, desk="# Desk\nOur phone number is 555-0123.")
    return indexes.select(query, index, **options)


@pytest.mark.parametrize(("day", "time"), [("Wednesday", "8 a.m."), ("Saturday", "10 a.m.")])
def test_the_evidence_is_for_the_day_asked_about(day, time):
    found = select(f"What time do you open on {day}?")
    assert time in found.evidence.text
    assert found.evidence.source == found.candidates[0].source == "hours"
    assert found.evidence.text.count("a.m.") == 1


def test_the_judge_is_not_shown_other_days_and_the_record_says_why():
    judge = FakeJudge()
    found = select("Do you open on Sunday?", judge=judge)
    assert "another day" in [candidate.note for candidate in found.candidates]
    assert not any("Saturday" in prompt for prompt in judge.prompts)


def test_below_the_similarity_threshold_the_judge_is_not_asked():
    judge = FakeJudge()
    found = select("Do you sell pizza?", judge=judge)
    assert (found.evidence, found.confidence, judge.prompts) == (None, None, [])
    assert found.reason


def test_no_pattern_refuses_what_the_judge_accepts():
    index = index_of(a="# Our address\nThe Old Mill, Lower Wharf.")
    assert (
        "Old Mill" in select("What is your address?", index=index, min_confidence=0.5).evidence.text
    )


def test_the_judge_reads_a_passage_under_its_headings():
    judge = FakeJudge()
    select("What does gold cost?", index=index_of(a="# Plans\n## Gold\nIt is $9."), judge=judge)
    assert judge.prompts[0].startswith("Plans. Gold: It is $9.")


@pytest.mark.parametrize(("score", "readings"), [(20, 1), (-20, 2), (0, 2)])
def test_the_judge_is_asked_only_while_it_decides_something(score, readings):
    judge = FakeJudge(lambda _: score)
    far = "# Bar\nOur tea is served hot, with milk, lemon, honey or sugar."
    index = index_of(a="# Spa\nThe sauna is hot.", b="# Spa\nA sauna is hot.", c=far)
    select("Is the sauna hot?", index=index, judge=judge)
    assert len(judge.prompts) == readings


def test_the_judge_is_shown_a_closed_day_as_the_page_has_it():
    judge = FakeJudge()
    select(
        "When do you open on Sunday?",
        index=index_of(a="We never open on Sunday: closed."),
        judge=judge,
    )
    assert "We never open on Sunday: closed." in judge.prompts[0]


def test_the_judge_can_prefer_a_passage_that_the_search_put_second():
    index = index_of(
        a="# Spa\nThe sauna is hot all day.", b="# Spa\nThe sauna is hot, at 90 degrees."
    )
    judge = FakeJudge(lambda prompt: 9 if "90" in prompt else -9)
    assert select("How hot is the sauna?", index=index, judge=judge).evidence.source == "b"


@pytest.mark.parametrize(
    ("pages", "score", "sentences"),
    [(("a", "a"), 1, 2), (("a", "a"), -1, 1), (("a", "b"), 1, 1)],
    ids=["both sure", "one in doubt", "another page"],
)
def test_a_second_sure_passage_of_the_page_is_said_too(pages, score, sentences):
    parts = ("# Spa\nThe sauna is hot daily.\n", "# Spa\nThe sauna is hot upstairs.\n")
    texts = {
        page: "".join(t for p, t in zip(pages, parts, strict=True) if p == page) for page in pages
    }
    judge = FakeJudge(lambda prompt: 1 if "daily" in prompt else score)
    found = select("Is the sauna hot?", index=index_of(**texts), judge=judge, min_confidence=0.5)
    assert found.evidence.text.count("sauna") == sentences


def test_the_judge_can_refuse_what_retrieval_found():
    def with_verdict(verdict):
        judge = FakeJudge(lambda _: verdict)
        return select("What is your phone number?", judge=judge, min_confidence=0.5)

    assert with_verdict(20).evidence
    assert with_verdict(-20).evidence is None
    assert with_verdict(-20).confidence < 0.5


def test_a_closure_overrides_the_weekday_and_is_read_as_written():
    query = "What time do you open on Saturday?"
    closed = select(query, day=date(2026, 12, 26))
    assert (closed.evidence.text, closed.must_be_read) == ("We are closed December 24 to 26.", True)
    assert "10 a.m." in select(query, day=date(2026, 12, 19)).evidence.text


def test_an_empty_index_refuses_everything():
    empty = build_index([], FakeEmbedder(), None)
    assert select("When do you open?", index=empty, min_similarity=-1).evidence is None


def test_selection_stops_once_it_is_cancelled():
    judge = FakeJudge(lambda _: 0)
    with pytest.raises(Cancelled):
        select(
            "Is it hot?",
            index=index_of(a="# A\nIt is hot.", b="# A\nHot it is."),
            judge=judge,
            budget=Budget(cancelled=lambda: judge.prompts),
        )
    assert len(judge.prompts) == 1


def clinic(*, hybrid):
    settings = settings_for(SAMPLE_KB, None, ReplyMode.READ)
    retrieval = settings.retrieval.model_copy(update={"hybrid": hybrid})
    return Engine(SAMPLE_KB, settings.model_copy(update={"retrieval": retrieval}))


@pytest.mark.real
@pytest.mark.parametrize("hybrid", [False, True])
def test_misheard_questions_find_their_document_and_the_others_are_refused(hybrid):
    got, wanted = {}, {}
    with clinic(hybrid=hybrid) as engine:
        for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()):
            dialog = engine.dialog()
            for labelled in case["turns"]:
                turn, answerable = dialog.ask(labelled["text"]), labelled["expect"] == "answer"
                got[turn.heard] = turn.candidates[0].source if answerable else turn.outcome
                wanted[turn.heard] = labelled["source"][0] if answerable else "refused"
    assert got == wanted
    assert (len(got), list(got.values()).count("refused")) == (12, 2)


@pytest.mark.real
def test_the_clinic_refuses_near_misses_and_stray_follow_ups():
    with clinic(hybrid=False) as engine:
        assert engine.dialog().ask("What's your fax number?").outcome == "refused"
        for stray in ("What about pizza?", "And the weather?", "Is it cold outside today?"):
            dialog = engine.dialog()
            assert "9 a.m." in dialog.ask("What time do you open on Saturday?").reply
            assert dialog.ask(stray).outcome == "refused", stray
