"""Self-corrections: "Saturday, no sorry, Sunday"."""

import re

from voicerag.query.casing import tidy
from voicerag.query.repairs import QUESTION_START, replace_like, replace_words
from voicerag.text.patterns import FLAGS
from voicerag.text.words import FUNCTION_WORDS, words

EDITING_WORD = (
    r"(?:no|nope|(?:i'm )?sorry|wait|actually|(?:wh)?oops|oh|i meant?(?: to say)?|(?:or )?rather"
    r"|make (?:that|it)|(?:scratch|strike) that|excuse me|correction|my (?:mistake|bad)"
    r"|(?:hang|hold) on|pardon(?: me)?|i should say|let me correct that|change that to"
    r"|(?<=, )or no|that's wrong|(?<=, )wrong \w+(?=,)|(?<=, )let's say)"
)
_MARKER = re.compile(
    rf"(?<![\w'-])({EDITING_WORD}(?:[,.]? {EDITING_WORD}){{0,4}}(?![\w'-])[,.:]{{0,3}} )", FLAGS
)
_SURE = re.compile(
    r"i meant?|(?:scratch|strike|correct) that|or rather|(?:no|actually|sorry|wait) make"
    r"|no (?:sorry|wait|actually)|(?:wait|sorry|actually|oops) no"
)
# After these words a marker has its ordinary sense: "there is no wait", "am I meant to".
_ORDINARY_BEFORE = re.compile(
    r"\b(?:am|is|was|there|there's|with|have|has|be|to|or|say|said|says|what|do|did|if|i|we) $",
    FLAGS,
)
# And before these: "I can wait no longer", "no wait times".
_ORDINARY_WAIT = re.compile(
    r"(?:no wait|wait no) (?:more|longer|less|later|times?|list|one|for|about|to)\b", FLAGS
)
_BREAK = re.compile(
    rf" ?(?:[–—]|--| -|\.\.\.) ?(?={EDITING_WORD}\b)"
    r"|(?:(?<=\bno)|(?<=sorry)|(?<=wait)) ?(?:[–—]|--| - |\.\.\.|!) ?",
    FLAGS,
)
# To deny the last words corrects them: "Saturday, not Saturday, Sunday".
_DENIED = re.compile(
    rf"\b(?P<wrong>[\w$:]+(?: [\w.]+){{0,3}}?)(?P<mark>[,.?]?)(?: {EDITING_WORD}[,.]?)*"
    r" not (?:(?:on|at|an?|the|for) ){0,2}(?P=wrong)\b[,.]? (?=[\w$])(?!or\b|and\b)",
    FLAGS,
)
_DENIAL = re.compile(r"^not ([^,]{1,40}), (?:but )?|,? not ([^,.?!]{1,40})(?=[.?!]*$)", FLAGS)
_LATE_MARKER = re.compile(r"(.*)([,?.]) ((?:[\w$:]+ ){0,2}[\w$:]+), i meant?\W?", FLAGS)
_NAME = re.compile(
    r"(?P<lead>(?:(?P<preposition>for|in|on|at|to|with|from|by) )?"
    r"(?P<article>(?:an?|the|my|your) )?)(?P<name>\w+(?: \w+){0,2}?)(?: please| instead)?\W*",
    FLAGS,
)
_NOT_NAMES = FUNCTION_WORDS.union(
    words("thanks please really never right okay again question mistake typo bad wrong problem")
)
_MOST_CORRECTIONS = 8
_LONGEST_FRAGMENT_WORDS = 4
_PREPOSITION_WITHIN_WORDS = 5


def apply_corrections(text: str) -> str:
    """Works from the left, so that a correction can itself be corrected."""
    text = _DENIED.sub(_with_marker, _BREAK.sub(", ", text))
    if late := _LATE_MARKER.fullmatch(text):
        text = replace_like(late[1], late[3] + late[2].replace(",", "?"), sure=True) or text
    said, *rest = _MARKER.split(text, _MOST_CORRECTIONS)
    for marker, repair in zip(rest[::2], rest[1::2], strict=True):
        corrected = _corrected(said, marker, repair.strip(" ,"))
        said = f"{corrected} " if corrected else said + marker + repair
    return tidy(said) if rest else text


def _corrected(said: str, marker: str, repair: str) -> str | None:
    editing = " ".join(words(marker))
    if not repair or (_ORDINARY_BEFORE.search(said) and "sorry i mean" not in editing):
        return None
    sure = bool(_SURE.search(editing)) or _offers_a_name(said, marker.lower(), repair)
    sure = sure and not _ORDINARY_WAIT.match(marker + repair)
    if "?" in said[-2:]:
        repair = f"{repair.rstrip('.?!')}?"
    wrong = ""
    if (denial := _DENIAL.search(repair)) and (sure or replace_like(said, repair, sure=True)):
        wrong, repair = denial[1] or denial[2], _DENIAL.sub("", repair) or repair
    if not (said := re.sub(r"(?<!\.m)\.+$", "", said.rstrip(" ,?!-–—"))):
        return _about_last_turn(repair) if "i mean" in editing else None
    if (corrected := replace_like(said, repair, sure=sure)) or not sure:
        return corrected
    if wrong and wrong in said:
        meant = repair.rstrip(".?!")
        return meant.join(said.rsplit(wrong, 1)) + repair[len(meant) :]
    return replace_words(said, repair, explains=editing == "i mean") or f"{said}, {repair}"


def _with_marker(denial: re.Match[str]) -> str:
    is_word = denial["wrong"].lower() not in FUNCTION_WORDS
    return f"{denial['wrong']}{denial['mark']} no sorry " if is_word else denial[0]


def _offers_a_name(said: str, marker: str, repair: str) -> bool:
    """A lone "no" or "sorry" corrects if only the name of a thing follows: "checks, no, cards?"."""
    named = _NAME.fullmatch(_DENIAL.sub("", repair))
    if not (said and named and _NOT_NAMES.isdisjoint(words(named["name"]))):
        return False
    # "Sorry for the noise" apologises, and "for adults, sorry, for children" corrects.
    if preposition := named["preposition"]:
        is_repeated = preposition.lower() in words(said)[-_PREPOSITION_WITHIN_WORDS:]
        if not is_repeated or (named["article"] and marker.endswith("sorry ")):
            return False
    is_after_pause = said.endswith((", ", ". ", "? ", "! "))
    is_set_off = is_after_pause and (marker.endswith((", ", ". ")) or bool(named["lead"]))
    is_apology = re.search("sorry|oops|my ", marker) or (marker == "no " and named["lead"])
    return bool(is_apology) or (is_set_off and words(marker) != ["oh"])


def _about_last_turn(repair: str) -> str:
    """With nothing before it, "I meant Sunday" corrects the previous question."""
    is_fragment = len(repair.split()) <= _LONGEST_FRAGMENT_WORDS
    stands_alone = QUESTION_START.match(repair) or re.match(r"(?:i|it|you|and)\b", repair, FLAGS)
    return f"what about {repair}" if is_fragment and not stands_alone else repair
