"""What a question is about, for the next one to refer to."""

import re

from voicerag.query.relative_days import without_day
from voicerag.text.audiences import AUDIENCE
from voicerag.text.opening import OPENING
from voicerag.text.sentences import split_sentences
from voicerag.text.words import content_words

_I = re.IGNORECASE
_AUXILIARY = r"is|are|was|were|do|does|did|can|could|will|would|should|may|must|have|has"
_ASKING = re.compile(
    r"^(?:(?:and|so|but) )?(?:(?:how (?:much|many|long|late|early|often|soon|old|far)|what time"
    r"|what about|what (?:kinds?|sorts?|types?) of|what|when|where|which|who|why|how)\b)?(?:'s)? ?"
    rf"(?:(?:{_AUXILIARY})\b ?)?(?:it (?:cost|take) (?:to|for) |it to |there )?"
    r"(?:(?:(?:I|we|you|they)(?:'d|'m)?(?: guys)?"
    rf"|(?<=can )(?:my |a )?(?:{AUDIENCE.pattern})) (?:(?:have|need|want|like) to )?\w+ "
    r"(?:(?:up|out|in|me|about|for|with) )*|tell me (?:more )?about )?",
    _I,
)
_TRAILING = re.compile(
    r"(?: (?:open|opens|close|closed|closes|take|takes|cost|costs|last|start|end|meet|run|work"
    r"|go|be|ready|due|available|allowed|free|located|for|to|on|at|in|from|with|there|here|please))+$",
    _I,
)
_FOR_WHOM = re.compile(rf" for (?:(?:my|an?|the) )?(?:{AUDIENCE.pattern})$", _I)
_ATTRIBUTE = re.compile(
    r"^(?:the|your) (?:price|cost|fee|charge|address|(?:phone )?number|hours) (?:of|for) ", _I
)
_BEFORE_SUBJECT = re.compile(rf"^.*?\b(?:{_AUXILIARY}) (?=(?:an?|the|my|your) )", _I)
_DETERMINERS = frozenset({"a", "an", "the", "my", "your", "our"})
_DOING = re.compile(
    r"(?:(?:how|where|when) )?(?:do|can) I (?!(?:need|have|do|be|still|also)\b)(.+)", _I
)
_LONGEST_TOPIC_WORDS = 9


def last_clause(query: str) -> str:
    return "".join(split_sentences(query)[-1:]).rstrip(".?! ")


def topic_of(query: str) -> str:
    """The question without its asking words and its day: "a flu shot" in "how much is ...".

    Empty when nothing would be left, as in "when do you open on Saturday".
    """
    clause = without_day(last_clause(query))
    rest = _FOR_WHOM.sub("", " " + _ASKING.sub("", clause + " ", count=1).strip())
    rest = _ATTRIBUTE.sub("", _TRAILING.sub("", rest).strip())
    rest = _BEFORE_SUBJECT.sub("", rest)
    named = [phrase for phrase in phrases_in(rest) if content_words(OPENING.sub("", phrase))]
    return max(named, key=_weight, default="")


def phrases_in(text: str) -> list[str]:
    """Runs of content words, each with its article; "of" joins two."""
    phrases: list[list[str]] = [[]]
    for word in text.split():
        bare, last = word.strip(",;:"), "".join(phrases[-1][-1:]).lower()
        if bare.lower() in _DETERMINERS:
            phrases += [] if last == "of" else [[]]
            phrases[-1].append(bare)
        elif (content_words(bare) and not bare.endswith("where")) or (
            bare == "of" and content_words(last)
        ):
            phrases[-1].append(bare)
        else:
            phrases.append([])
        phrases += [[]] * (bare != word)
    joined = (re.sub(r" of(?: (?:an?|the|my|your|our))?$", "", " ".join(each)) for each in phrases)
    return [phrase for phrase in joined if content_words(phrase)]


def _weight(phrase: str) -> int:
    """An article shows that a phrase names a thing."""
    return len(content_words(phrase)) + (phrase.split()[0].lower() in _DETERMINERS)


def action_of(query: str) -> str:
    """What the caller wants to do: "cancel my membership" in "how do I ...", else empty."""
    doing = _DOING.fullmatch(last_clause(query))
    return doing[1] if doing and len(doing[1].split()) <= _LONGEST_TOPIC_WORDS else ""
