import json

from tests.evaluation.results import result
from voicerag.evaluation.summary import summarise


def test_right_is_of_answerable_turns_and_wrong_of_all():
    summary = summarise(
        [
            result(),
            result(best="hours"),
            result("refused"),
            result("clarify"),
            result(expect="refuse", kind="near"),
            result("refused", expect="refuse", kind="near"),
            result("handoff", expect="refuse", kind="near"),
            result("smalltalk", expect="refuse", kind="near"),
        ]
    )
    names = ("turns", "answerable", "right", "wrong", "refused", "asked_back", "top1_recall")
    assert [summary[name] for name in names] == [8, 4, 1 / 4, 2 / 8, 3 / 8, 1 / 8, 3 / 4]
    assert [summary["kinds"]["near"][name] for name in names[:4]] == [4, 0, None, 1 / 4]


def test_reliability_is_of_the_answers_given_near_each_confidence():
    answers = [result(confidence=c) for c in (0.97, 0.76, 0.8, 0.84, None)]
    others = [result(confidence=0.79, best="hours"), result("refused", confidence=0.8)]
    bands = summarise(answers + others)["reliability"]
    assert [(b["confidence"], b["answers"], b["right"]) for b in bands] == [
        (0.8, 4, 0.75),
        (1, 1, 1),
    ]


def test_methods_lengths_and_times():
    summary = summarise(
        [
            result(method="generated", timings_ms={"select": 10, "voice_to_voice": None}),
            result(method="retried", timings_ms={"select": 30}),
            result(method="corrected"),
            result(),
            result("refused", reply="A long refusal is not an answer at all."),
        ]
    )
    assert summary["generated"] == 0.5
    assert summary["answer_words"] == {"p50": 3, "p95": 3}
    assert summary["timings_ms"] == {"select": {"p50": 20, "p95": 29}}


def test_the_cited_passage_is_compared_with_the_labelled_one():
    labels = ({"evidence": "Pay here. IT IS $5!"}, {"evidence": "It is $50."}, {})
    assert summarise([result(label=label) for label in labels])["in_evidence"] == 0.5


def test_word_errors_ignore_spelling_of_numbers_and_count_silence():
    said = {"text": "Is it 5 dollars?"}
    results = [result(label=said, heard=heard) for heard in ("is it five dollars", "")]
    assert summarise(results, spoken=True)["word_errors"] == 0.5
    assert summarise(results)["word_errors"] is None


def test_a_run_without_answers_is_still_valid_json():
    summary = json.loads(
        json.dumps(summarise([result("refused", expect="refuse")]), allow_nan=False)
    )
    assert (summary["right"], summary["wrong"], summary["answer_words"]) == (None, 0, None)
