"""Whether the answer to a read-back is a yes."""

import re
from enum import Enum, auto

from voicerag.inference.interfaces import ActModel
from voicerag.tasks.catalogue import Task
from voicerag.tasks.declining import REASON_TO_UNDO, UNDOES, gives_up, is_reason_to_undo, undoes
from voicerag.text.words import content_stems
from voicerag.understanding.acts import Act, Move
from voicerag.understanding.smalltalk import Kind, kinds_in
from voicerag.understanding.utterance import Utterance

_REASON_TO_KEEP = re.compile(r"\b(?:want|need) (?:it|(?:the|my) \w+)$")
_NOTHING_WRONG = re.compile(
    r"\b(?:no (?:problem|worries|changes?|mistakes?)|nothing (?:is wrong|to change)|why not)\b"
)
_YES = re.compile(
    r"(?:(?:oh|well|okay|right|all ?right) )*"
    r"(?:yes|yeah|yep|yup|sure|correct|absolutely|exactly|that is (?:right|correct))\b"
)
_BARE_ASSENT = re.compile(
    r"(?:okay|right|all ?right|fine)(?: please)?"
    r"|(?:okay )?(?:that is )?(?:perfect|great)(?: thank.*)?"
)
_DOUBT = re.compile(
    r"\b(?:no|nope|not|never|wrong|incorrect|but|except|though|although|however|only|apart|unless|if"
    r"|change|actually|instead|wait|hold on|hang on|maybe|perhaps|probably|guess|suppose|think"
    r"|other|another|both|else|also|too|first|before|after|later|earlier"
    r"|(?:is|are)(?: \w+){0,2} off|(?<!is )correct (?:the|my|it|that(?! is))"
    r"|i am here|heard? you|(?<!ahead )(?<!go on )"
    r"and (?!thank|good|bye|have |(?:\w+ (?:is |are )?)?(?:right|correct)$)\w+"
    r"|almost|nearly|different|should|spel\w+|keep|\d\w*|zero|(?<!the )one|two|three|four|five|six"
    r"|seven|eight|nine)\b"
)
_NO = re.compile(
    r"^(?:no|nope|nah)\b|\b(?:wrong|incorrect"
    r"|not (?:quite |exactly )?(?:right|correct|it|my))\b"
)
_AGREEING_WORDS = (
    "yeah yep yup sure correct right okay please thanks go ahead good fine perfect great exactly"
    " absolutely look sound got confirm want like number name id everything details bye goodbye"
    " anymore"
)
_APPROVES = re.compile(
    r"\b(?:right|correct|good(?! night)|fine|perfect|great|works|spot on|go ahead|nicely)\b"
)
# Asking again costs a few seconds, and a yes that was none costs a booking.
_LEAST_CHANCE_OF_YES, _LEAST_CHANCE_AFTER_A_YES = 0.7, 0.9
_AFTER_A_YES = (Act.YES, Act.THANKS, Act.REMARK, Act.GOODBYE)


class Verdict(Enum):
    YES = auto()
    NO = auto()
    GIVES_UP = auto()
    UNCLEAR = auto()
    """An answer to the read-back, but neither yes nor no."""


def says_yes(said: Utterance) -> bool:
    return bool(_YES.match(said.plain))


def says_no(said: Utterance) -> bool:
    return bool(_NO.search(said.plain))


def is_bare_assent(said: Utterance) -> bool:
    """A word such as "okay", which is a yes only straight after the question."""
    return bool(_BARE_ASSENT.fullmatch(said.plain))


class Confirmation:
    """Rules take a plain yes and rule out any with a doubt. The act head reads what is left."""

    def __init__(self, acts: ActModel) -> None:
        self._acts = acts

    def verdict(self, task: Task, said: Utterance, news: str) -> Verdict | None:
        """None if the turn is no answer. `news` is its plain words, less any value said again."""
        kinds, rest = kinds_in(said), _NOTHING_WRONG.sub("", news).strip()
        is_yes, explains = bool(_YES.match(rest)), is_reason_to_undo(task, said)
        if explains:
            rest = REASON_TO_UNDO.sub("", rest)
        if gives_up(task, said) and not (explains and not gives_up(task, Utterance(rest))):
            return (
                Verdict.UNCLEAR
                if is_yes and not kinds and "actually" not in rest
                else Verdict.GIVES_UP
            )
        if rest == "that is all right":  # Which may also mean "no, thank you".
            return Verdict.UNCLEAR
        if kinds and not explains:
            return _small_talk_verdict(said, kinds)
        if _NO.search(rest):
            return Verdict.UNCLEAR if explains else Verdict.NO
        if said.is_question or said.text.rstrip().endswith("?"):
            return None
        known = {*content_stems(f"{_AGREEING_WORDS} {task.label}"), *task.usual_stems}
        doubts = _DOUBT.search(rest) or (_REASON_TO_KEEP if undoes(task) else UNDOES).search(rest)
        if not doubts and is_yes and set(content_stems(rest)) <= known:
            return Verdict.YES
        if not doubts and (is_yes or _APPROVES.search(rest)) and self._agrees(said, is_yes):
            return Verdict.YES
        return Verdict.UNCLEAR if is_yes or explains else None

    def _agrees(self, said: Utterance, opens_with_yes: bool) -> bool:
        """Thanks or a remark may follow a yes, but do not stand for one."""
        chances = self._acts.chances(said.text, Move.ASKED)
        if opens_with_yes:
            return sum(chances.get(act, 0) for act in _AFTER_A_YES) >= _LEAST_CHANCE_AFTER_A_YES
        return chances.get(Act.YES, 0) >= _LEAST_CHANCE_OF_YES


def _small_talk_verdict(said: Utterance, kinds: frozenset[Kind]) -> Verdict | None:
    """Alone, "okay" answers the question. In "oh, okay" or "okay, goodbye" it need not."""
    if Kind.NO in kinds:
        return Verdict.UNCLEAR if Kind.YES in kinds and said.plain.startswith("no") else Verdict.NO
    if said.text.rstrip().endswith(("?", "...", "…")):
        return None
    is_yes = Kind.YES in kinds and kinds <= {Kind.YES, Kind.OKAY, Kind.THANKS, Kind.GOODBYE}
    return Verdict.YES if is_yes or is_bare_assent(said) else None
