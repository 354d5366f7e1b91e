import numpy as np
import pytest

from voicerag.audio import HEARING_RATE, SPEAKING_RATE
from voicerag.audio.echo import EchoControl, Headset, Reference
from voicerag.audio.resampling import loudness, resample, silence


def bursts(seconds):
    noise = np.random.default_rng(0).normal(0, 0.1, seconds * HEARING_RATE)
    return (noise * (np.arange(len(noise)) % 8000 < 5000)).astype(np.float32)


def run(control, played, heard):
    cleaned = []
    for far, near in zip(played.reshape(-1, 441), heard.reshape(-1, 320), strict=True):
        control.played(far)
        cleaned.append(control.clean(near))
    return np.concatenate(cleaned)


@pytest.mark.parametrize("head_start_s", [0, 1])
def test_the_echo_is_cancelled_even_if_the_speaker_started_first(head_start_s):
    control = EchoControl(suppress_noise=False)
    control.played(silence(head_start_s * SPEAKING_RATE))
    sound = np.concatenate([silence(3 * HEARING_RATE), bursts(4)])
    echo = 0.3 * np.concatenate([silence(1280), sound[:-1280]])
    cleaned = run(control, resample(sound, HEARING_RATE, SPEAKING_RATE), echo)
    assert loudness(cleaned[-2 * HEARING_RATE :]) < loudness(echo[-2 * HEARING_RATE :]) / 10


def test_the_caller_is_untouched_while_the_speaker_is_silent():
    cleaned = run(EchoControl(suppress_noise=False), silence(SPEAKING_RATE), bursts(1))
    assert np.array_equal(cleaned, bursts(1))


def test_steady_noise_is_turned_down():
    hiss = np.random.default_rng(0).normal(0, 0.02, 4 * HEARING_RATE).astype(np.float32)
    cleaned = run(EchoControl(suppress_noise=True), silence(4 * SPEAKING_RATE), hiss)
    assert loudness(cleaned[-HEARING_RATE:]) < 0.7 * loudness(hiss)


def test_a_late_speaker_is_filled_in_with_silence():
    reference = Reference()
    reference.add(np.float32([1, 2]))
    assert list(reference.take(3)) == [0, 1, 2]


def test_no_old_sound_comes_out_when_the_next_reply_starts():
    control = EchoControl(suppress_noise=False)
    reply = resample(bursts(1), HEARING_RATE, SPEAKING_RATE)
    talk = np.random.default_rng(1).normal(0, 0.2, 3 * HEARING_RATE).astype(np.float32)
    run(control, reply, silence(HEARING_RATE))
    run(control, silence(3 * SPEAKING_RATE), talk)
    assert np.abs(run(control, reply, silence(HEARING_RATE))).max() < 0.05


def test_a_small_backlog_is_left_alone_during_a_reply():
    reference, reply = Reference(), np.arange(1, 49_601, dtype=np.float32)
    reference.add(reply[:1600])
    taken = []
    for block in reply[1600:].reshape(-1, 320):
        reference.add(block)
        taken.append(reference.take(320))
    assert np.array_equal(np.concatenate(taken), reply[:48_000])


@pytest.mark.parametrize("hiss", [0, 0.004])
@pytest.mark.parametrize("played_s", [1, 5, 24])
def test_on_a_headset_a_barge_in_gets_through_from_the_first_second(played_s, hiss):
    control, chance = EchoControl(suppress_noise=False), np.random.default_rng(1)
    reply = resample(bursts(played_s + 1), HEARING_RATE, SPEAKING_RATE)
    caller = chance.normal(0, 0.05, HEARING_RATE).astype(np.float32)
    room = chance.normal(0, hiss, played_s * HEARING_RATE).astype(np.float32)
    cleaned = run(control, reply, np.concatenate([room, caller]))
    assert loudness(cleaned[-HEARING_RATE:][: HEARING_RATE // 4]) > loudness(caller) / 2


@pytest.mark.parametrize(("gain", "delay_s"), [(0.3, 0.4), (0.03, 0.08)])
def test_a_late_or_faint_echo_is_not_taken_for_a_headset(gain, delay_s):
    sound = bursts(3)
    echo = gain * np.concatenate([silence(round(delay_s * HEARING_RATE)), sound])[: len(sound)]
    headset = Headset()
    headset.needs_bypass(silence(HEARING_RATE), silence(HEARING_RATE))
    assert not headset.needs_bypass(echo, sound)
