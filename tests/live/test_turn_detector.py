from hypothesis import given
from hypothesis import strategies as st

from voicerag.live.turn_detector import MAX_UTTERANCE_S, Transition, TurnDetector

FRAME_S = 0.03


def detector():
    return TurnDetector(threshold=0.5, pause_s=0.09)


def feed(machine, *runs):
    events = [machine.feed(FRAME_S, chance) for frames, chance in runs for _ in range(frames)]
    return [event for event in events if event]


def test_a_click_starts_nothing():
    assert feed(detector(), (1, 0.9), (5, 0), (1, 0.9), (5, 0)) == []


def test_a_pause_is_reported_and_taken_back():
    events = feed(detector(), (10, 0.9), (3, 0), (10, 0.9), (30, 0))
    assert events == [Transition.STARTED, Transition.PAUSED, Transition.RESUMED, Transition.PAUSED]


def test_a_soft_ending_is_speech_but_a_soft_start_is_not():
    assert feed(detector(), (10, 0.4)) == []
    assert feed(detector(), (2, 0.9), (10, 0.4)) == [Transition.STARTED]


def test_a_suspicion_of_speech_passes_even_if_its_cause_does_not():
    machine = detector()
    assert feed(machine, (2, 0.2)) == [] and machine.suspects_speech
    feed(machine, (12, 0.2))
    assert not machine.suspects_speech


def test_the_turn_is_over_after_the_wait_asked_for():
    machine = detector()
    feed(machine, (10, 0.9), (10, 0))
    assert machine.is_over(0.3) and not machine.is_over(0.33)


def test_a_possible_new_word_holds_the_end_but_a_click_does_not_restart_the_wait():
    machine = detector()
    feed(machine, (10, 0.9), (10, 0), (1, 0.9))
    assert not machine.is_over(0.3)
    assert feed(machine, (1, 0)) == []
    assert machine.is_over(0.3)


def test_the_cap_ends_a_turn_and_marks_what_runs_on():
    machine = detector()
    assert feed(machine, (1100, 0.9)) == [Transition.STARTED, Transition.PAUSED]
    assert machine.is_over(5)
    machine.end()
    assert feed(machine, (5, 0.9)) == [Transition.STARTED] and machine.runs_on


def test_speech_well_after_a_cap_is_a_fresh_turn():
    machine = detector()
    feed(machine, (1100, 0.9))
    machine.end()
    feed(machine, (50, 0), (5, 0.9))
    assert not machine.runs_on


@given(st.lists(st.tuples(st.integers(1, 300), st.floats(0, 1)), max_size=12))
def test_events_alternate_and_no_utterance_outlasts_the_cap(runs):
    machine, previous, open_s = detector(), None, 0.0
    for chance in (chance for frames, chance in runs for _ in range(frames)):
        event = machine.feed(FRAME_S, chance)
        if event:
            allowed = {None: Transition.STARTED, Transition.PAUSED: Transition.RESUMED}
            assert event is allowed.get(previous, Transition.PAUSED)
            previous = event
        open_s += FRAME_S if previous else 0
        assert open_s <= MAX_UTTERANCE_S
        if machine.is_over(0.8):
            assert previous is Transition.PAUSED
            machine.end()
            previous, open_s = None, 0.0
