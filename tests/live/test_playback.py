import numpy as np
import pytest

from voicerag.audio import SPEAKING_RATE
from voicerag.budget import Priority
from voicerag.live.playback import Playback, Player


def playing(audio, *, complete=True):
    player, playback = Player(lambda: 10.0), Playback()
    playback.add("Hello.", np.asarray(audio, np.float32))
    playback.complete = complete
    player.enqueue(playback)
    return player, playback


def test_every_sample_is_played_across_late_clauses():
    player, playback = playing([0.1, 0.2, 0.3], complete=False)
    assert player.pull(4) == pytest.approx([0.1, 0.2, 0.3, 0])
    assert player.take_finished() == []
    playback.add("Hello.", np.float32([0.4]))
    playback.complete = True
    assert player.pull(2) == pytest.approx([0.4, 0])
    assert player.take_finished() == [playback] and not player.current


def test_the_next_clause_goes_first_only_while_the_audio_is_running_out():
    assert Playback().job.priority is Priority.FINISHED
    player, playback = playing(np.ones(SPEAKING_RATE), complete=False)
    assert playback.job.priority is Priority.PLAYING
    playback.add("And more.", np.ones(9 * SPEAKING_RATE, np.float32))
    assert playback.job.priority is Priority.BACKGROUND
    player.pull(8 * SPEAKING_RATE)
    assert playback.job.priority is Priority.PLAYING


def test_the_reply_starts_at_its_first_audible_sample():
    player, playback = playing([0] * 441 + [0.5] * 10)
    player.pull(1000)
    assert playback.audible_at_s == pytest.approx(10.02)


def test_pausing_and_resuming_neither_click_nor_skip():
    player, _ = playing(np.linspace(0.5, 0.6, SPEAKING_RATE))
    played = [player.pull(5000)]
    player.paused = True
    played += [player.pull(441), player.pull(441)]
    player.paused = False
    played.append(player.pull(441))
    assert not played[2].any()
    assert np.abs(np.diff(np.concatenate(played))).max() < 0.01
    assert played[3][-1] < played[0][-1]
