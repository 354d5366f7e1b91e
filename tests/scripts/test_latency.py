from xml.etree import ElementTree

import numpy as np
import pytest

from scripts.benchmarks.latency.caller import Exchange, Reply, Sound, measure
from scripts.benchmarks.latency.chart import COLOURS, draw
from scripts.benchmarks.latency.paragraphs import paragraphs_in
from scripts.benchmarks.latency.preparation import pad
from scripts.benchmarks.latency.summary import summarise
from voicerag.audio import SPEAKING_RATE
from voicerag.evaluation.cases import LabelledTurn


def second(level, ready_s):
    return Sound(np.full(SPEAKING_RATE, level, np.float32), ready_s)


def test_leading_silence_counts_and_a_late_clause_is_a_stall():
    sounds = [second(0, 10.5), second(0.5, 10.6), second(0.5, 12.75)]
    exchange = measure(Reply(sounds=sounds), question_ended_s=10)
    assert (exchange.voice_to_voice_ms, exchange.stall_ms) == pytest.approx((1_500, 250))


@pytest.mark.parametrize("sounds", [[], [second(0.5, 9.9)]])
def test_no_reply_or_one_that_talks_over_the_caller_has_no_delay(sounds):
    assert measure(Reply(sounds=sounds), question_ended_s=10).voice_to_voice_ms is None


def test_a_summary_scores_answers_and_charges_for_a_miss():
    label = LabelledTurn(text="When?", expect="answer", source=["hours"], contains=[["noon"]])
    exchanges = [
        Exchange("", "At noon.", ("hours",), {"recognition": 100, "check": 50}, 400, 0),
        Exchange("", "At one.", ("hours",), {"recognition": 100, "route": 50}, 600, 20),
        Exchange("", "", (), {}, None, 0),
    ]
    summary = summarise("any", [label] * 3, exchanges, peak_mb=1)
    assert (summary.p50_ms, summary.right, summary.wrong, summary.missed) == (600, 0.333, 0.333, 1)
    assert summary.p95_ms > 10_000
    assert list(summary.stages_ms.values()) == [350, 100, 25, 25, 0]


def test_the_chart_names_each_system_and_its_total():
    chart = ElementTree.fromstring(draw({"slow": dict.fromkeys(COLOURS, 300)}))
    assert {"slow", "1,500 ms"} <= set(chart.itertext())


def test_padding_reaches_the_number_asked_for(tmp_path):
    (tmp_path / "one.md").write_text("# One\n\nThe gate opens at noon.")
    pad(tmp_path, 120)
    assert len(paragraphs_in(tmp_path)) == 120
