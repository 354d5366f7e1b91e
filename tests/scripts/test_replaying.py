import numpy as np

from scripts.benchmarks.replaying import Replayed, Replayer
from scripts.benchmarks.soak.recogniser import ReplayingRecogniser
from tests.live.stage import Recogniser
from voicerag.budget import Budget


class Judge:
    def __init__(self):
        self.prompts = []

    def read(self, prompt, budget):
        self.prompts.append(prompt)
        return len(prompt)


def test_a_model_runs_on_new_input_and_now_and_then_whatever_the_budget():
    replayed = Replayed(Replayer(real_every=4), "judge", judge := Judge())
    prompts = ["a", "a", "bb", "a", "bb"]
    assert [replayed.read(prompt, Budget()) for prompt in prompts] == [1, 1, 2, 1, 2]
    assert judge.prompts == ["a", "bb", "a"]


def test_a_cancelled_answer_is_not_replayed():
    replayed = Replayed(Replayer(real_every=100), "judge", judge := Judge())
    replayed.read("a", Budget(cancelled=lambda: True))
    replayed.read("a", Budget())
    assert judge.prompts == ["a", "a"]


def test_speech_is_replayed_with_partials_until_a_real_stream_is_due():
    recogniser = ReplayingRecogniser(real := Recogniser(), Replayer(real_every=3))
    speech = real.speech("When do you open?")
    first, second = recogniser.stream(), recogniser.stream()
    first.feed(speech)
    assert first.transcript().text == "When do you open?"
    start, end = np.split(speech, 2)
    second.feed(np.pad(start, (500, 0)))
    assert second.partial() == "When do"
    second.feed(end)
    assert second.transcript().text == "When do you open?" and len(real.streams) == 1
    assert recogniser.stream() is real.streams[1] and real.streams[1].partials
