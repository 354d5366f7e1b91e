"""What a caller's turn does: its dialogue act."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from voicerag.inference.interfaces import ActModel
from voicerag.understanding.smalltalk import Kind, kinds_in
from voicerag.understanding.utterance import Utterance


class Act(StrEnum):
    QUESTION = auto()
    """Also a statement that asks ("she's only six"), and a value that a task asked for."""
    GREETING = auto()
    THANKS = auto()
    REMARK = auto()
    DISAPPOINTMENT = auto()
    GOODBYE = auto()
    WAIT = auto()
    YES = auto()
    NO = auto()
    STOP = auto()
    NEVER_MIND = auto()
    GO_ON = auto()
    VERDICT = auto()
    """As in "so is that a yes?"."""
    REPEAT = auto()
    SLOWER = auto()
    FASTER = auto()
    LOUDER = auto()
    QUIETER = auto()
    SPELL = auto()
    IDENTITY = auto()
    ABILITIES = auto()
    ORDER = auto()
    """A booking, or anything else that we are told to do."""
    COMPLAINT = auto()
    MESSAGE = auto()
    OWN_ACCOUNT = auto()
    PERSON = auto()
    LANGUAGE = auto()
    TAKE_BACK = auto()


class Move(StrEnum):
    """What our last reply did, which decides what "okay" or "wrong number" means."""

    TOLD = auto()
    OFFERED = auto()
    ASKED = auto()
    CONFIRMED = auto()


NEEDS_A_PERSON = frozenset(
    {Act.ORDER, Act.COMPLAINT, Act.MESSAGE, Act.OWN_ACCOUNT, Act.PERSON, Act.LANGUAGE}
)
CHAT = frozenset(Act) - NEEDS_A_PERSON - {Act.QUESTION, Act.TAKE_BACK}
# Each group of acts, with the chance at which it is possible and that at which it is sure.
_GROUPS = (
    (CHAT, 0.35, 0.7),
    (NEEDS_A_PERSON, 0.25, 0.97),
    (frozenset({Act.TAKE_BACK}), 0.5, 0.5),
)
# The documents seldom answer a request for a person, so they are tried less readily.
_SURE_OF = {Act.PERSON: 0.9}
# A goodbye hangs up and a yes takes an offer, so in doubt each is only a remark.
_LEAST_CHANCE = {Act.GOODBYE: 0.6, Act.YES: 0.6, Act.STOP: 0.6}
# Of several closed words in a turn ("thanks, bye"), the first listed here counts.
_CLOSED = {
    Kind.GOODBYE: Act.GOODBYE,
    Kind.STOP: Act.STOP,
    Kind.NEVER_MIND: Act.NEVER_MIND,
    Kind.WAIT: Act.WAIT,
    Kind.NO: Act.NO,
    Kind.YES: Act.YES,
    Kind.THANKS: Act.THANKS,
    Kind.GREETING: Act.GREETING,
    Kind.OKAY: Act.REMARK,
}


@dataclass(frozen=True)
class Understood:
    """Unless it `is_sure`, the turn may be a question, and the documents are tried first."""

    act: Act
    is_sure: bool = True
    chance: float = 1.0


class ActClassifier:
    def __init__(self, model: ActModel) -> None:
        self._model = model

    def classify(self, said: Utterance, last_move: Move) -> Understood:
        kinds = kinds_in(said)
        is_puzzled = "?" in said.text and kinds <= {Kind.OKAY, Kind.YES, Kind.NO}
        if kinds and not is_puzzled and not (last_move is Move.CONFIRMED and _may_undo(kinds)):
            return Understood(_closed_act(kinds, last_move))
        chances = self._model.chances(said.text, last_move)
        return _decided({act: chances.get(act, 0.0) for act in Act}, last_move)


def _may_undo(kinds: frozenset[Kind]) -> bool:
    return bool(kinds & {Kind.NEVER_MIND, Kind.NO})


def _closed_act(kinds: frozenset[Kind], last_move: Move) -> Act:
    if kinds - {Kind.YES} == {Kind.OKAY, Kind.THANKS}:
        return Act.THANKS
    if kinds == {Kind.OKAY} and last_move is Move.OFFERED:
        return Act.YES
    return next(act for kind, act in _CLOSED.items() if kind in kinds)


def _decided(chances: Mapping[Act, float], last_move: Move) -> Understood:
    """Acts of one group get like replies, so their chances count together against a question."""
    groups = _GROUPS if last_move is Move.CONFIRMED else _GROUPS[:-1]
    acts, possible, sure = max(groups, key=lambda group: sum(chances[act] for act in group[0]))
    chance = sum(chances[act] for act in sorted(acts))
    if chance < possible:
        return Understood(Act.QUESTION, chance=chances[Act.QUESTION])
    act = max(sorted(acts), key=chances.__getitem__)
    is_enough = chances[act] >= _LEAST_CHANCE.get(act, 0)
    return Understood(act if is_enough else Act.REMARK, chance >= _SURE_OF.get(act, sure), chance)
