"""What a conversation remembers, and the ways in which a reply changes it."""

from dataclasses import dataclass, field, replace

from voicerag.dialog.questions import Memory
from voicerag.speech.prosody import USUAL, Prosody
from voicerag.tasks.progress import Progress
from voicerag.turn import Offer, Outcome, Turn
from voicerag.understanding.acts import Act, Move


@dataclass(frozen=True)
class State:
    memory: Memory = field(default_factory=Memory)
    progress: Progress | None = None
    refusals: int = 0
    last_reply: str = ""
    has_ended: bool = False
    heard_read_back: str = ""
    """The last read-back whose values were all played. Only that can be confirmed."""
    prosody: Prosody = USUAL
    asked_to_repeat: bool = False
    act: Act = Act.QUESTION
    """Of the caller's last turn. Unless it `is_sure`, that may have been a question."""
    is_sure: bool = True
    offer: Offer | None = None
    """What a yes would accept."""
    has_confirmed: bool = False
    """Whether nothing but small talk has followed a confirmed request."""
    answer: Turn | None = None
    """The reply to the last question, if that was answered and only small talk has followed."""
    before_chat: str = ""
    """The reply before a mere "take your time", which is the one that is worth repeating."""

    @property
    def awaiting(self) -> Progress | None:
        """The task whose question was asked last; a question back comes before it."""
        return None if self.memory.asked_back else self.progress

    @property
    def last_move(self) -> Move:
        if self.awaiting or self.memory.options:
            return Move.ASKED
        if self.offer:
            return Move.OFFERED
        return Move.CONFIRMED if self.has_confirmed else Move.TOLD

    @property
    def without_offer(self) -> "State":
        """The subject of the call stays, and "go on" still reads the rest of an answer."""
        return replace(self, memory=replace(self.memory, owed=0, on_yes=None), offer=None)

    @property
    def without_question(self) -> "State":
        """Neither an offer nor a question back awaits its answer."""
        return replace(self, memory=replace(self.memory, options=())).without_offer

    def having_heard(self, request: str) -> "State":
        """After "I'd like to book the hall", "how much is that?" is about the hall."""
        context = self.memory.context.mentioning(request)
        return replace(self, memory=replace(self.memory, context=context))


Routed = tuple[Turn, State]


def fixed_turn(outcome: Outcome, reply: str, reason: str | None = None) -> Turn:
    return Turn(heard="", query="", outcome=outcome, reply=reply, reason=reason)


def leaving(turn: Turn, state: State) -> Routed:
    """Drop what was pending, so that a later "yes" confirms nothing."""
    dropped = state.progress.record("abandoned") if state.progress else None
    after = State(memory=state.without_question.memory, prosody=state.prosody)
    return replace(turn, task=dropped), after


def telling_of_dropped(turn: Turn, state: State) -> Turn:
    """A caller must not go away thinking that an unfinished request was taken."""
    parting = state.progress.parting if state.progress else ""
    return replace(turn, reply=f"{parting} {turn.reply}".strip())


def resumed(turn: Turn, state: State) -> Routed:
    """After a question in the middle of a task, come back to the task."""
    if state.progress is None or turn.task:
        return turn, state
    reply = turn.reply if state.memory.asked_back else f"{turn.reply} {state.progress.prompt}"
    return replace(turn, reply=reply, task=state.progress.record()), state
