import pytest

from tests.browser import HOSTILE, parsed, rendered
from tests.evaluation.results import call, offered, result
from voicerag.evaluation.report import write_report
from voicerag.evaluation.summary import summarise
from voicerag.settings.retrieval import RetrievalSettings


@pytest.fixture
def report(tmp_path):
    def write(*results):
        write_report(tmp_path / "report.html", results, summarise(results), RetrievalSettings())
        return tmp_path / "report.html"

    return write


def test_failures_are_listed_wrong_answers_first(report):
    page = report(
        result(label={"text": "Right one?"}),
        result("refused", label={"text": "Refused one?"}, reason="too unsure"),
        result(label={"text": "Wrong one?", "contains": "$9"}),
    )
    failures = parsed(page).select("table")[-1].text
    assert failures.index("Wrong one?") < failures.index("Refused one?")
    assert 'lacks "$9"' in failures and "too unsure" in failures
    assert "Right one?" not in failures


def test_a_failed_call_is_shown_whole_and_as_text(report):
    taken = offered(result(reply="It is $7."), label={"goal": True, "contains": "$5"})
    goodbye = result("smalltalk", expect="chat", label={"text": HOSTILE}, reply=HOSTILE)
    page = parsed(report(*call("fine", result()), *call(HOSTILE, taken, goodbye)))
    (transcript,) = page.select("section")
    assert "It is $7." in transcript.text and 'lacks "$5"' in transcript.text
    assert "goal missed" in transcript.text
    assert transcript.text.count(HOSTILE) == 3
    assert not page.select("script, img, i")


def test_every_turn_is_in_each_histogram(report):
    page = report(result(confidence=1.0, similarity=-0.1), result("smalltalk", expect="refuse"))
    for chart in parsed(page).select("svg[aria-label$=histogram]"):
        assert sum(int(bar.text) for bar in chart.select("rect")) == 2
    assert len(parsed(page).select("svg")) == 3


@pytest.mark.real
def test_a_hostile_question_stays_text_in_a_browser(report):
    page = rendered(
        report(result(label={"text": HOSTILE}, kind=HOSTILE, best=HOSTILE, reply=HOSTILE))
    )
    assert page.title.text == "voicerag evaluation"
    assert page.body.text.count(HOSTILE) == 4
    assert not page.select("script, img, i, [src], [href]")
