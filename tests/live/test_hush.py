import pytest

from tests.live.stage import Detector, Stage

QUESTION = "When do you open?"


@pytest.fixture
def stage(monkeypatch):
    return Stage(monkeypatch)


def test_work_starts_as_the_level_drops_and_is_kept_when_the_detector_agrees(stage, monkeypatch):
    stage.say(QUESTION)
    # The detector still says "speech", as Silero does for a frame or two.
    monkeypatch.setattr(Detector, "forced", 1.0)
    stage.wait(0.08)
    assert len(stage.engine.prepared) == 1
    monkeypatch.setattr(Detector, "forced", 0.0)
    stage.wait(6)
    assert (len(stage.engine.prepared), stage.engine.committed) == (1, [QUESTION])


def test_a_hush_within_speech_neither_ends_the_turn_nor_loses_what_follows(stage, monkeypatch):
    stage.say(QUESTION)
    monkeypatch.setattr(Detector, "forced", 1.0)
    stage.wait(2)
    monkeypatch.setattr(Detector, "forced", None)
    stage.say("On Sunday?")
    stage.wait(6)
    assert stage.engine.committed == [f"{QUESTION} On Sunday?"]
