import pytest
from pydantic import ValidationError

from tests.fakes import FakeLanguageModel
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.tasks.catalogue import describe_tasks, load_tasks
from voicerag.tasks.plain_words import pattern_by_rule


def settings(**parameter):
    parameters = [{"name": "code", "question": "Which?", **parameter}]
    return Settings(tasks=[{"name": "renew", "examples": ["renew it"], "parameters": parameters}])


@pytest.mark.parametrize(
    ("words", "pattern"),
    [
        ("3 letters followed by 3 digits", "[A-Z]{3}[0-9]{3}"),
        ("Two letters, a dash, then four to six numbers", "[A-Z]{2}-?[0-9]{4,6}"),
        ("a 6-digit number", "[0-9]{6}"),
        ("the letters RX and 5 digits", "RX[0-9]{5}"),
        ("8 letters or digits", "[A-Z0-9]{8}"),
        ("5 or 9 digits", "(?:[0-9]{5}|[0-9]{9})"),
        ("3 letters but never a Q", None),
        ("3 digits OR 4 letters", None),
    ],
)
def test_plain_words_by_rule(words, pattern):
    assert pattern_by_rule(words) == pattern


def test_check_shows_the_pattern():
    assert describe_tasks(settings(format="4 digits")) == ["renew.code: 4 digits -> [0-9]{4}"]


def test_the_llms_pattern_must_agree_with_the_examples():
    declared = settings(format="a couple of figures", examples=["42"]).tasks
    (task,) = load_tasks(declared, Models(Settings(), llm=FakeLanguageModel("[0-9]{2}")))
    assert task.parameters[0].format.pattern == "[0-9]{2}"
    with pytest.raises(VoiceragError, match='rejects the example "42"'):
        load_tasks(declared, Models(Settings(), llm=FakeLanguageModel("[0-9]{3}")))


@pytest.mark.parametrize(
    ("parameter", "cause"),
    [
        ({"format": "something odd"}, "not understood"),
        ({"format": "2 digits", "counterexamples": ["12"]}, "accepts the counterexample"),
        ({"pattern": "[0-9]+"}, "Add a format or an example"),
        ({"pattern": "(", "format": "x"}, "cannot be used"),
        ({"pattern": "((a{999}){999}){999}", "format": "x"}, "too many times"),
        ({"pattern": "(A|AA|[A-Z])+(?<=B)1", "examples": ["A" * 60 + "1"]}, "takes too long"),
    ],
)
def test_a_bad_format_is_named(parameter, cause):
    with pytest.raises(VoiceragError, match=f"renew, parameter code: .*{cause}"):
        describe_tasks(settings(**parameter))


@pytest.mark.parametrize(
    "parameter", [{}, {"format": "choice"}, {"choices": ["a"], "pattern": "a"}]
)
def test_a_parameter_has_one_format(parameter):
    with pytest.raises(ValidationError):
        settings(**parameter)


def test_task_names_differ():
    with pytest.raises(VoiceragError, match="two tasks are named renew"):
        load_tasks(settings(format="phone").tasks * 2, Models(Settings()))


@pytest.mark.real
def test_the_real_llm_writes_a_pattern():
    (line,) = describe_tasks(settings(format="a quartet of numerals", examples=["4821", "0937"]))
    assert line.endswith("[0-9]{4}")
