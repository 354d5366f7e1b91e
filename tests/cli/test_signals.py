import signal

import pytest

from voicerag.cli.signals import StopSignals


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_lets_the_tick_finish(number):
    handler, steps = signal.getsignal(number), []
    with StopSignals() as signals:
        for _ in signals.ticks():
            signal.raise_signal(number)
            steps.append("tick")
        steps.append("tidied")
    assert steps == ["tick", "tidied"]
    assert signal.getsignal(number) == handler


def test_a_signal_during_loading_ends_it_at_once():
    steps = []
    with StopSignals():
        signal.raise_signal(signal.SIGTERM)
        steps.append("loaded")
    assert steps == []


def test_errors_are_not_swallowed():
    with pytest.raises(ImportError), StopSignals():
        raise ImportError
