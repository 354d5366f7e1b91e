from tests.server.harness import garage
from voicerag.operations.answers import recent


def test_grouping_that_runs_out_of_time_loses_no_question_and_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(recent, "_GROUPING_S", -1)
    with garage(tmp_path, monkeypatch) as engine:
        for question in ("Do you sell red paint?", "Do you sell red paint tins?"):
            engine.dialog().ask(question)
        lately = recent.Recent(engine)
        results = [lately.unanswered() for _ in range(2)]
    times = [([group.times for group in groups], is_complete) for groups, is_complete in results]
    assert times == [([1, 1], False), ([2], True)]
