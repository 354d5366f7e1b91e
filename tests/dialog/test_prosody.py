import pytest

from tests.dialog.scripted import dialog
from voicerag.speech.prosody import Prosody


@pytest.mark.parametrize(
    ("said", "slower", "louder"),
    [
        ("Slower.", 1, 0),
        ("louder please", 0, 1),
        ("Say the number again slowly for me", 1, 0),
        ("slower and louder", 1, 1),
        ("a bit quieter", 0, -1),
        ("Speak faster!", -1, 0),
    ],
)
def test_the_last_reply_is_said_again_as_asked(said, slower, louder):
    conversation = dialog()
    answer = conversation.ask("When do you open?")
    assert conversation.ask(said).reply == answer.reply
    assert conversation.prosody == Prosody(slower, louder)


def test_it_lasts_through_a_task_and_an_alarm_and_ends_with_the_call():
    conversation = dialog()
    conversation.ask("call me back")
    assert conversation.ask("slower").reply == "Your name?"
    assert conversation.ask("he is not breathing").outcome == "safety"
    assert conversation.prosody == Prosody(slower=1)
    conversation.ask("goodbye")
    assert conversation.prosody == Prosody()
