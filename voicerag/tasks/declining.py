"""A caller who skips a value, starts over, or gives the task up."""

import re

from voicerag.tasks.catalogue import Task
from voicerag.text.words import content_stems
from voicerag.understanding.smalltalk import Kind, kinds_in
from voicerag.understanding.utterance import Utterance, plain

_NO_NEED = r"(?:do not|will not|no longer|not be) (?:want|need)(?:ing)?\b"
_DECLINES = re.compile(rf"\b{_NO_NEED} (?=to\b|it\b|that\b|this\b|an?\b|one\b)")
_OF_THE_WHOLE_TASK = (
    "anymore longer now right today moment thanks sorry bye continue proceed go ahead carry bother"
)
_GIVES_UP = re.compile(
    r"\b(?:never ?mind|forget (?:it|that|about)|changed my mind|give up|do not bother"
    r"|leave it|call back later"
    r"|(?:cancel|drop|stop) (?:the|this|that|my) request|keep (?:it|my|the))\b"
)
_GIVES_UP_DICTATING = re.compile(
    r"(?:no )?(?:i (?:do not want to(?: leave (?:one|an? \w+))?|will call back later)"
    r"|(?:cancel|drop|stop) (?:the|this|that|my) request)"
)
_SKIPS = re.compile(
    r"(?:no )?(?:(?:let us |can (?:i|we) |you can )?skip(?: (?:it|that|this)(?: one)?)?|pass|none"
    r"|nothing(?: else| more| to add)?|no (?:need|preference|LABEL)|n a"
    r"|not (?:needed|necessary|applicable)|leave (?:it|that)(?: blank| out| empty)?"
    r"|(?:i would |i )?(?:rather|prefer) not(?: to)?(?: say| give \w+)?"
    r"|(?:i|we) (?:do not|have not) (?:have|got|use|know)(?: one| any| it|(?: an?| my)? LABEL)?"
    r"|(?:i|we) do not (?:want|need) (?:one|any|(?:an?|to (?:give|share|leave)(?: you)?) .+)"
    r"|i do not (?:want to(?: say)?|mind)|do not bother|(?:it )?does not matter"
    r"|that is (?:all|it|okay|fine))(?: please| thanks| thank you| sorry)?"
)
UNDOES = re.compile(r"\b(?:cancel|stop|remove|delete|unsubscribe|close|end|withdraw|drop)\b")
_LEAVES_IT_BE = re.compile(rf"\b(?:do not|{_NO_NEED} to) {UNDOES.pattern}")
REASON_TO_UNDO = re.compile(
    rf"\b(?:{_NO_NEED}"
    # "I don't want to" and "I don't want it cancelled" say the opposite.
    r"(?! (?:you )?to\b(?! come| go| attend| be seen)|(?: \w+){1,4}(?:ed|ation|ling)\b)"
    r"|(?:no longer|not) (?:needed|necessary|required)"
    r"|(?:can not|will not be able to) (?:make it|come|attend)|(?:cancel|stop) (?:that|it))\b"
)
_STARTS_OVER = re.compile(
    r"(?:no )?(?:let us |let's |let me |can (?:i|we) |i (?:want|need) to )?"
    r"start (?:over|again)(?: please)?"
)


def gives_up(task: Task, said: Utterance, *, is_dictating: bool = False) -> bool:
    """A message may well say "I no longer need it"."""
    if kinds := kinds_in(said):
        return bool(kinds & {Kind.STOP, Kind.NEVER_MIND})
    if is_dictating:
        return bool(_GIVES_UP_DICTATING.fullmatch(said.gist))
    return bool(_GIVES_UP.search(said.plain) or _declines(task, said)) and not said.is_question


def _declines(task: Task, said: Utterance) -> bool:
    """As "I don't want to book" does. "I don't want it too early" is about one value."""
    if leaves_it_be(task, said):
        return True
    whole = {*content_stems(f"{_OF_THE_WHOLE_TASK} {task.label}"), *task.usual_stems}
    return any(
        set(content_stems(clause.plain[declined.end() :])) <= whole
        for clause in said.clauses
        if (declined := _DECLINES.search(clause.plain))
    )


def leaves_it_be(task: Task, said: Utterance) -> bool:
    """As "don't cancel it" does, of a task that cancels something."""
    return bool(undoes(task) and _LEAVES_IT_BE.search(said.plain))


def starts_over(said: Utterance) -> bool:
    return bool(_STARTS_OVER.fullmatch(said.gist))


def skips(said: Utterance, label: str) -> bool:
    kinds = kinds_in(said)
    is_no = Kind.NO in kinds and kinds <= {Kind.NO, Kind.THANKS, Kind.OKAY}
    named = re.sub(rf"\b{re.escape(plain(label))}(?: address| number)?\b", "LABEL", said.gist)
    return is_no or bool(_SKIPS.fullmatch(said.gist) or _SKIPS.fullmatch(named))


def is_reason_to_undo(task: Task, said: Utterance) -> bool:
    """Whether "I no longer need it" explains this task, as it does a cancellation."""
    return bool(undoes(task) and REASON_TO_UNDO.search(said.plain))


def undoes(task: Task) -> bool:
    return bool(UNDOES.search(task.label.lower()))
