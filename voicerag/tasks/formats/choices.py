"""One of a list, and yes or no."""

import re
from datetime import date

from voicerag.tasks.formats.base import Context, Format, Found, Hearing, in_digits
from voicerag.tasks.lines import listed
from voicerag.text.words import content_stems
from voicerag.understanding.utterance import plain

# Further on, the "no" of "yes, I have no car" answers nothing.
_OUTRIGHT = re.compile(
    r"\b(?:yes|yeah|yep|yup|uh huh|(?P<no>nope|nah|uh uh"
    r"|^no(?! problem| worries| idea| clue| doubt)|no(?=$| (?:i|we|it|not|thanks?)\b)))\b"
)
_NEGATION = re.compile(r"\b(?:not|never|no(?! problem| worries))\b")
_IMPLIED_YES = re.compile(
    r"\b(?:sure|of course|absolutely|definitely|certainly)\b|^(?:(?:oh|well) )*(?:"
    r"(?:i|we|it|he|she|they) (?:do|does|did|am|are|is|was|have|has|will|would|can)"
    r"|please(?: do)?|okay|correct|i (?:think|believe|am afraid) so"
    r"|that (?:is|would be) (?:right|correct|fine|good|great))(?: please| thanks| thank you)?$"
)
_UNSURE = re.compile(
    r"\b(?:not (?:\w+ )?(?:sure|know|certain|remember|recall|understand|hear|catch|say|tell"
    r"|decided?)|no (?:idea|clue|doubt)|maybe|perhaps)\b"
    r"|^(?!yes\b|yeah\b|no\b).*\b(?:not (?:\w+ )?(?:mind|care)|why not|never mind)\b"
)
# The comma tells "of course, I can't walk" from "of course I can't".
_OPENING_ASSENT = re.compile(r"(?i)^(?:sure|of course|absolutely|definitely|certainly)(?=[,.!])")
_MOST_WORDS_BEFORE_A_NOT = 5
_SECOND_THOUGHT = re.compile(r"\b(?:sorry|wait|actually|i meant?|make that|rather|oops)\b")


class Choice(Format):
    def __init__(self, choices: tuple[str, ...], context: Context | None = None) -> None:
        super().__init__("|".join(map(re.escape, choices)), listed(choices, "or"), context)
        self._choices = choices
        self.sample_speech = f"{self.description}."

    def accepts(self, value: str) -> bool:
        return value in self._choices

    def find(self, text: str, today: date, *, asked: bool, previous: str = "") -> Found:
        # Each is swapped for a token first, since "no preference" would pass for a correction.
        said = ", ".join(plain(in_digits(clause)) for clause in re.split(r"[,;?!]", text))
        # Longest first, so that "late morning" is not also taken for "morning".
        for at, choice in sorted(enumerate(self._choices), key=lambda one: -len(one[1])):
            key = re.escape(plain(in_digits(choice))).replace(r"\ ", ",? ")
            said = re.sub(rf"(?<![\w']){key}s?(?![\w'])", f"choice_{at}_", said)
        return super().find(said, today, asked=asked)

    def _find(self, text: str, hearing: Hearing) -> Found:
        return self._fitting(*(self._choices[int(at)] for at in re.findall(r"choice_(\d+)_", text)))


class YesNo(Format):
    pattern = "yes|no"
    description = "yes or no"

    def find(self, text: str, today: date, *, asked: bool, previous: str = "") -> Found:
        said = plain(_OPENING_ASSENT.sub("yes", text))
        if _UNSURE.search(said):
            return Found()
        return self._fitting(_answer(said) if asked else self._volunteered(text))

    def described(self, value: str, spelled: frozenset[str]) -> str:
        return f"the answer {value} for {self.context.label}"

    def _volunteered(self, text: str) -> str:
        """From "with parking" or "I don't need parking", if parking is the label."""
        label = " ".join(rf"{re.escape(stem)}\w*" for stem in content_stems(self.context.label))
        cue = rf"\b(?:(?P<no>without|no|not (?:need|want))|with|need|want) (?:an?y? |the )?{label}"
        clauses = (plain(clause) for clause in re.split(r"[,;]", text))
        said = [match for clause in clauses for match in re.finditer(cue, clause)] if label else []
        # "I don't think I need parking" has its negation further off.
        is_clear = said and not _NEGATION.search(said[-1].string, 0, said[-1].start())
        return _verdict(said[-1]) if said and (is_clear or said[-1]["no"]) else ""


def _answer(said: str) -> str:
    """The last thought counts, but a remark after a plain yes or no does not undo it."""
    answer = ""
    for part in map(str.strip, _SECOND_THOUGHT.split(said)):
        if outright := {_verdict(word) for word in _OUTRIGHT.finditer(part)}:
            answer = outright.pop() if len(outright) == 1 else ""
        elif negation := _NEGATION.search(part):
            is_early = part.count(" ", 0, negation.start()) <= _MOST_WORDS_BEFORE_A_NOT
            is_bare = re.fullmatch(r"(?: (?:need|want)\b.*)?", part[negation.end() :])
            answer = "no" if is_early and (is_bare or not answer) else answer
        elif _IMPLIED_YES.search(part):
            answer = "yes"
    return answer


def _verdict(match: re.Match[str]) -> str:
    return "no" if match["no"] else "yes"
