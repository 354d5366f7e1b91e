"""Random calls, with the workers finishing in random orders: nobody is left in silence."""

import random
from itertools import pairwise

import pytest

from tests.live.stage import REPLY_S, Dialog, Stage

_UTTERANCES = 12
_FORMS = ("When is {}?", "I need {}.", "I need {} and", "Can you explode {}?", "Can you jam {}?")
_PAUSES_S = (0.04, 0.1, 0.2, 0.3, 0.5, 0.8, 0.9, 1.7, 2.5, 3.4, 4)


class UnsteadyStage(Stage):
    """Each step, each worker may or may not finish its next job."""

    def __init__(self, monkeypatch, chance):
        super().__init__(monkeypatch, room=(room := chance.random() < 0.5))
        # In a room, a failure in what is brief enough to be an apology's echo gets no other.
        self.durations_s = (0.7, 0.9) if room else (0.2, 0.4, 0.9)
        self.unexcused = set()
        self._chance = chance
        self._speeds = [chance.choice((0.05, 0.3, 1)) for _ in self.pipeline.workers]
        self.engine.models.turn_model.chance_of_end = chance.choice((0.01, 0.3, 0.9))
        for worker in self.pipeline.workers:
            worker.held = True

    def _step(self, samples):
        workers = self.pipeline.workers
        for worker, speed in zip(workers, self._speeds, strict=True):
            # Speaking a reply waits for its commit, which here would be for ever.
            is_blocked = worker is workers.synthesis and workers.storage.jobs
            if worker.jobs and not is_blocked and self._chance.random() < speed:
                worker.finish_next()
        replies = self.pipeline._replies
        if replies._apology in replies.unreported and not replies._apology.played_samples:
            self.unexcused.clear()
        return super()._step(samples)


@pytest.fixture(autouse=True)
def jamming_commits(monkeypatch):
    commit = Dialog.commit
    monkeypatch.setattr(
        Dialog, "commit", lambda it, made: 1 / 0 if "jam" in made.turn.heard else commit(it, made)
    )


@pytest.mark.parametrize("seed", range(6))
def test_each_utterance_gets_one_reply_or_an_apology(monkeypatch, seed):
    chance = random.Random(seed)
    stage, marks = UnsteadyStage(monkeypatch, chance), [f"x{n}x" for n in range(_UTTERANCES)]
    for mark in marks:
        if chance.random() < 0.15:
            stage.pipeline.say("I am still here.")
        stage.say(chance.choice(_FORMS).format(mark), chance.choice(stage.durations_s))
        stage.unexcused.add(mark)
        if mark != marks[-1] and chance.random() < 0.7:
            stage.wait(chance.choice(_PAUSES_S))
            continue
        sounded_s = sum(stage.wait(0.2) for _ in range(300) if stage.pipeline.busy)
        assert sounded_s > REPLY_S / 2 and not stage.pipeline.busy

    assert [turn.heard for turn in stage.turns] == stage.engine.committed
    heard = [text.rstrip("?.") for text in stage.engine.committed]
    # A turn that the caller only paused in is heard again as the start of the next.
    whole = [one for one, later in pairwise([*heard, ""]) if not later.startswith(one)]
    for mark in marks:
        replies = sum(mark in text for text in whole)
        assert replies == 1 or (replies == 0 and mark not in stage.unexcused)
