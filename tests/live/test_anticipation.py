from tests.live.stage import Stage
from voicerag.budget import Job, Priority
from voicerag.inference.model_queue import running


def test_likely_replies_are_voiced_once_while_the_caller_speaks(monkeypatch):
    stage = Stage(monkeypatch)
    stage.engine.likely_replies = ["Parking is free."]
    stage.say("Where can I park")
    assert stage.engine.anticipated == ["Where can I park"]
    assert stage.voice.said == ["Parking is free."]
    assert not stage.engine.committed


def test_work_ahead_holds_up_no_turn_and_is_dropped_after_it(monkeypatch):
    stage = Stage(monkeypatch)
    ahead = stage.pipeline.workers.anticipation
    ahead.held = True
    stage.say("Where can I park?")
    stage.wait(0.5)
    assert stage.engine.committed == ["Where can I park?"]
    assert len(ahead.jobs) == 1
    ahead.release()
    assert not stage.engine.anticipated


def test_work_ahead_gives_way_to_another_callers_turn(monkeypatch):
    stage = Stage(monkeypatch)
    stage.engine.likely_replies = ["Parking is free."]
    with running(Job(Priority.FINISHED)):
        stage.say("Where can I park")
    assert not stage.engine.anticipated and not stage.voice.said
