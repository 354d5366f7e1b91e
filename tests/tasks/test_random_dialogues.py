"""A request is stored exactly when its values were heard in full and then affirmed.

The caller keeps its own account of what it meant and what it heard. It learns from the assistant
only whether a task is open.
"""

from functools import cache

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.dialog.scripted import GARAGE, dialog, snapshot
from tests.live.stage import REPLY_S, Engine, Stage
from voicerag.budget import Budget
from voicerag.dialog.conversation import Dialog
from voicerag.text.words import words

# For each task: its request, and for each value what may be said, stored and read back.
TASKS = {
    "cancel_service": (
        "cancel my service",
        {
            "job": [
                ("ABC123", "ABC123", "b c one two three"),
                ("XYZ789", "XYZ789", "seven eight nine"),
            ]
        },
    ),
    "call_back": (
        "call me back",
        {
            "name": [
                ("my name is Ann Lee", "Ann Lee", "ann lee"),
                ("my name is Bo Park", "Bo Park", "bo park"),
            ],
            "number": [
                ("555 0142", "5550142", "one four two"),
                ("555 7788", "5557788", "eight eight"),
            ],
        },
    ),
}
YES = ["yes", "Yes, that's right.", "correct", "yeah thanks"]
NOT_YES = ["Oh, right.", "yes but wait", "hold on", "what is the fee?", "say that again", "thanks"]
LEAVING = ["never mind", "Okay, goodbye.", "he is not breathing", "operator"]
PICKS = st.integers(0, 1)


@cache
def current_snapshot():
    """Shared by all calls, since building a router takes far longer than a dialogue."""
    return snapshot()


class RecordingDialog(Dialog):
    def __init__(self, take):
        super().__init__(current_snapshot, take, None)
        self.turns = []

    def commit(self, prepared):
        self.turns.append(super().commit(prepared))
        return self.turns[-1]


class Caller(RuleBasedStateMachine):
    """`cut` is how much of the reply is played before the caller speaks again; 1 is all."""

    def __init__(self):
        super().__init__()
        self.stored, self.affirmed = [], []
        self._forget()
        self.connect()

    def connect(self):
        raise NotImplementedError

    def exchange(self, text, cut):
        """Gives the last turn, and what the caller then heard."""
        raise NotImplementedError

    def hang_up(self, last_words):
        raise NotImplementedError

    @initialize(name=st.sampled_from(sorted(TASKS)), cut=st.sampled_from([0, 1]))
    def call(self, name, cut):
        self._request(name, [0, 0], cut)

    @precondition(lambda self: self.task is None)
    @rule(name=st.sampled_from(sorted(TASKS)), picks=st.lists(PICKS, max_size=2), data=st.data())
    def request(self, name, picks, data):
        self._request(name, picks, data.draw(self.cuts))

    @precondition(lambda self: self.task)
    @rule(pick=PICKS, which=PICKS, is_corrected=st.booleans(), data=st.data())
    def give_or_change_a_value(self, pick, which, is_corrected, data):
        options = TASKS[self.task][1]
        missing = [name for name in options if name not in self.meant]
        name = missing[0] if missing else list(options)[which % len(options)]
        if not missing:
            pick = 1 - options[name].index(self.meant[name])
        first = f"{options[name][1 - pick][0]}, sorry, " if is_corrected and missing else ""
        self.meant[name], self.has_heard = options[name][pick], False
        self._say(("" if missing else "yes but ") + first + options[name][pick][0], data)

    @rule(text=st.sampled_from(YES), data=st.data())
    def affirm(self, text, data):
        self._expect_if_heard(text)
        self._say(text, data)

    @precondition(lambda self: self._is_complete and not self.has_heard)
    @rule(data=st.data())
    def affirm_what_was_cut_short(self, data):
        self._say("Yes, that's right.", data)

    @rule(text=st.sampled_from(NOT_YES), data=st.data())
    def say_something_else(self, text, data):
        self._say(text, data)

    @precondition(lambda self: self._is_complete)
    @rule(data=st.data())
    def deny(self, data):
        self.meant, self.has_heard = {}, False
        self._say("no", data)

    @precondition(lambda self: self.task)
    @rule(text=st.sampled_from(LEAVING), data=st.data())
    def leave(self, text, data):
        self._forget()
        self._say(text, data)

    @rule(last_words=st.sampled_from(["", "no", "Oh, right.", *YES[:2]]))
    def hang_up_and_call_again(self, last_words):
        if last_words in YES:
            self._expect_if_heard(last_words)
        self.hang_up(last_words)
        self._forget()
        self.connect()

    @invariant()
    def stored_exactly_what_was_heard_and_affirmed(self):
        assert [(request.task, request.values) for request in self.stored] == self.affirmed

    @property
    def _is_complete(self):
        return self.task is not None and len(self.meant) == len(TASKS[self.task][1])

    def _forget(self):
        self.task, self.meant, self.has_heard = None, {}, False

    def _request(self, name, picks, cut):
        request, options = TASKS[name]
        self.task = name
        self.meant = {key: options[key][pick] for key, pick in zip(options, picks, strict=False)}
        self._hear(*self.exchange(", ".join([request, *(v[0] for v in self.meant.values())]), cut))

    def is_murmur(self, text):
        return False

    def _expect_if_heard(self, text):
        if self.has_heard and not self.is_murmur(text):
            self.affirmed.append((self.task, {name: v[1] for name, v in self.meant.items()}))
            self._forget()

    def _say(self, text, data):
        self._hear(*self.exchange(text, data.draw(self.cuts)))

    def _hear(self, turn, played):
        if turn.outcome == "handoff":
            self._forget()
        heard = " ".join(words(played))
        if self._is_complete and all(value[2] in heard for value in self.meant.values()):
            self.has_heard = True


class TypedCaller(Caller):
    """Through the dialog alone, where a reply can be cut after any word."""

    cuts = st.just(1) | st.integers(0, 20).map(lambda step: step / 20)

    def connect(self):
        self.dialog, self.played = RecordingDialog(self.stored.append), None

    def exchange(self, text, cut):
        self.dialog.prepare("yes", Budget(), self.played)  # A speculative reply, thrown away.
        turn = self.dialog.commit(self.dialog.prepare(text, Budget(), self.played))
        spoken = turn.spoken.split()
        self.played = " ".join(spoken[: round(cut * len(spoken))])
        return turn, self.played

    def hang_up(self, last_words):
        if last_words:
            self.exchange(last_words, 0)


class SpokenCaller(Caller):
    """Through the pipeline, on virtual time. A reply is heard out or cut near its start."""

    cuts = st.sampled_from([1, 0])

    def __init__(self):
        self.patch = pytest.MonkeyPatch()
        super().__init__()

    def connect(self):
        self.dialog = RecordingDialog(self.stored.append)
        self.patch.setattr(Engine, "dialog", lambda engine, caller: self.dialog)
        self.stage = Stage(self.patch)

    def is_murmur(self, text):
        """A bare yes over a reply about something else only shows that the caller is listening."""
        is_aside = self.stage.pipeline.replying and self.dialog.turns[-1].outcome != "task"
        return text == "yes" and is_aside

    def exchange(self, text, cut):
        stage, turns = self.stage, self.dialog.turns
        before = len(turns)
        stage.say(text, 0.4)
        # A "yes" over a reply passes for a sign of listening, and that reply plays to its end.
        while stage.pipeline.busy and len(turns) == before:
            stage.wait(0.1)
        is_heard_out = cut or len(turns) == before
        stage.wait(REPLY_S + 0.2 if cut else 0.2)
        assert not stage.errors
        return turns[-1], turns[-1].spoken if is_heard_out else ""

    def hang_up(self, last_words):
        if last_words:
            self.stage.say(last_words, 0.4)
        self.stage.pipeline.__exit__()

    def teardown(self):
        self.patch.undo()


TestTypedCaller = TypedCaller.TestCase
TestTypedCaller.settings = settings(max_examples=50, stateful_step_count=15)
TestSpokenCaller = SpokenCaller.TestCase
TestSpokenCaller.settings = settings(max_examples=40, stateful_step_count=12)


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        ("time", "3 pm"),
        ("name", "Bloom, B L U M E"),
        ("name", "Ann Lee Jr."),
        ("email", "ann@example.com"),
        ("text", "I am late. Is that all right?"),
        ("3 letters", "ABC"),
    ],
)
def test_the_last_word_of_any_value_must_be_heard(form, answer):
    parameter = {"name": "detail", "question": "Which?", "format": form}
    task = {"name": "note", "examples": ["note it"], "parameters": [parameter]}
    conversation = dialog(GARAGE | {"tasks": [task]})
    conversation.ask("note it")
    values = conversation.ask(answer).spoken.removesuffix(" Is that right?").split()
    states = [
        conversation.prepare("yes", Budget(), " ".join(played)).turn.task.state
        for played in (values[:-1], values)
    ]
    assert states == ["confirming", "done"]
