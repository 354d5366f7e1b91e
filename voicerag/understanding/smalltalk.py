"""Greetings, thanks and the like, which are neither questions nor requests."""

import re
from enum import StrEnum

from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.similarity import PhraseIndex
from voicerag.understanding.utterance import EmbeddedUtterance, Utterance, plain


class Kind(StrEnum):
    """When a turn is of several kinds ("thanks, bye"), the first listed wins."""

    GOODBYE = "goodbye"
    SLOWER_AND_LOUDER = "slower and louder"
    SLOWER = "slower"
    FASTER = "faster"
    LOUDER = "louder"
    QUIETER = "quieter"
    REPEAT = "repeat"
    IDENTITY = "identity"
    ABILITIES = "abilities"
    STOP = "stop"
    NEVER_MIND = "never mind"
    WAIT = "wait"
    NO = "no"
    YES = "yes"
    THANKS = "thanks"
    GREETING = "greeting"
    OKAY = "okay"


_PLEASE = r"(?:(?:can|could|would|will|may) you |i (?:need|want|would like) you to )?(?:please )?"
_MACHINE = (
    r"(?:an? )?(?:(?:real|live|actual) )*"
    r"(?:person|human(?: being)?|robot|bot|machine|computer|recording|ai|real|automated)"
)
_A_BIT = r"a (?:little bit|little|bit|touch|tad)"
_SPEAK = (
    rf"(?:{_PLEASE}(?:possibly |maybe |try to )?|(?:would|do) you mind )"
    r"(?:(?:(?:speak|talk|go)(?:ing)?|be|again|(?:say|read|make|repeat)(?:ing)?"
    r" (?:that|it|the(?: \w+){1,2}?))(?: again)? )?"
    rf"(?:(?:{_A_BIT}|a lot|much|even|just) )?"
)
_AFTER = rf"(?: {_A_BIT})?(?: more)?(?: for me)?"
_TOO = r"(?:(?:you|that|it) (?:are|is|was|were) )?(?:(?:talking|speaking|going) )?(?:\w+ )?too"
_VOLUME = rf"{_PLEASE}turn (?:it|that|yourself|the (?:volume|sound))"
_PATTERNS = {
    Kind.SLOWER: rf"{_SPEAK}(?:slower|(?:more )?slowly|slow(?:ing)? (?:it )?down){_AFTER}"
    rf"|(?:{_TOO}|not so) (?:fast|quick(?:ly)?)",
    Kind.FASTER: rf"{_SPEAK}(?:faster|quicker|more quickly|speed (?:it )?up){_AFTER}"
    rf"|{_TOO} slow(?:ly)?",
    Kind.LOUDER: rf"{_SPEAK}(?:louder|more loudly|speak(?:ing)? up){_AFTER}"
    rf"|(?:{_VOLUME} up|{_PLEASE}turn up the (?:volume|sound)|volume up){_AFTER}"
    rf"|(?:{_TOO}|you are (?:very|so|really|{_A_BIT})) (?:quiet|soft|faint)(?:ly)?"
    r"|(?:(?:you are|it is|that is) )?not loud enough"
    r"|i can (?:not|hardly|barely) hear(?: you)?(?: very well| well| properly)?",
    Kind.QUIETER: rf"{_SPEAK}(?:quieter|softer|more (?:quietly|softly)){_AFTER}"
    rf"|(?:{_VOLUME} down|{_PLEASE}turn down the (?:volume|sound)|volume down){_AFTER}"
    rf"|(?:{_TOO}|not so) loud(?:ly)?",
    Kind.GOODBYE: r"(?:good ?)?bye(?: for now)?|good ?night|farewell|take care|until next time"
    r"|(?:i will )?(?:see|catch|talk to) (?:you|ya)(?: later| soon| around| then)?"
    r"|(?:have a (?:good|nice|great|lovely)|enjoy your) (?:day|one|night|evening|weekend)"
    r"|that (?:is|was|will be) (?:all|everything)(?: i needed)?(?: for (?:now|today))?"
    r"|nothing else|i am (?:all )?(?:done|finished|set)|i (?:have|need) to go"
    r"|(?:it was )?(?:nice|good|great|lovely) "
    r"(?:talking|speaking|to talk|to speak) (?:to|with) you",
    Kind.REPEAT: rf"{_PLEASE}(?:say (?:that|it) (?:again|one more time|once more)|say again"
    r"|repeat(?: that| it| yourself| the question| what you (?:just )?said)?(?: again)?)"
    r"(?: for me)?|what did you (?:just )?(?:say|ask(?: me)?)|what was that(?: again)?"
    r"|come again|one more time|what was the question"
    r"|(?:i beg your )?pardon(?: me)?|i (?:did|could) not (?:quite )?(?:hear|catch|get|understand)"
    r"(?: that| you| it| what you said)?|i missed that",
    Kind.IDENTITY: r"(?:who|what) are you|who is this|what is your name"
    r"|who am i (?:talking|speaking) (?:to|with)"
    r"|(?:are you|is this|am i (?:talking|speaking) (?:to|with)) (?:really |actually )?"
    rf"{_MACHINE}(?: or {_MACHINE})?",
    Kind.ABILITIES: r"(?:what|how) (?:else )?can you (?:do|help)(?: for)?(?: me)?(?: with)?"
    r"|what (?:(?:kinds?|sorts?) of \w+ )?can i ask(?: you)?(?: about)?"
    r"|(?:can you |i need (?:some )?)?help(?: me)?|i have a question"
    r"|(?:can|may) i ask (?:you )?(?:a question|something)",
    Kind.STOP: rf"{_PLEASE}(?:stop(?: it| that| talking| speaking)?|(?:be )?quiet|shut up)"
    r"|hush|shush|sh+|silence|(?:that is )?enough",
    Kind.NEVER_MIND: r"never ?mind(?: that)?|forget (?:about )?(?:it|that)|(?:cancel|scratch) that"
    r"|it does not matter|do not (?:bother|worry about it)|i (?:have )?changed my mind|i give up",
    Kind.WAIT: r"(?:hold|hang) on|wait|(?:give me )?(?:one|an?) (?:moment|second|sec|minute)"
    r"|let me (?:see|think|check|look|(?:find|get|grab) (?:it|that))",
    Kind.NO: r"no|nope|nah|uh uh|not (?:really|quite|now|right now)"
    r"|(?:(?:that|it) is )?(?:wrong|incorrect|not (?:right|correct|it))",
    Kind.YES: r"yes|yeah|yep|yup|sure|uh huh|m+ ?hm+|exactly|absolutely|definitely|of course"
    r"|(?:(?:that|it) is )?(?:all )?correct|(?:that|it) is (?:right|it|the one|fine|good)|it is"
    r"|(?:that )?sounds (?:good|right)|go ahead|do it|please do|you got it|(?:i )?confirm(?:ed)?",
    Kind.THANKS: r"(?:many )?(?:thanks|thank you)"
    r"(?: (?:ever )?(?:so|very) much| a (?:lot|bunch|million)| again| anyway)?(?: for (?:that"
    r"(?: answer| information)?|everything|helping(?: me)?(?: out)?|(?:all )?(?:your|the) \w+))?"
    r"(?: today)?|cheers"
    r"|(?:i |much )?appreciated?(?: it| that| your help)|much appreciated"
    r"|that (?:helps|(?:is|was) (?:very |really )?helpful)",
    Kind.GREETING: r"(?:hi|hello|hey|hiya|howdy|greetings)(?: there| again)?"
    r"|good (?:morning|afternoon|evening|day)|how are (?:you|things)(?: doing)?(?: today)?"
    r"|how is it going|what is up|(?:are you|is any(?:one|body)) there|can you hear me|excuse me",
    Kind.OKAY: r"okay|all ?right|right|i see|got it|i understand|understood|h+m+|m+|ah|wow"
    r"|(?:that is )?(?:great|perfect)|good|fine|cool|nice|good to know|(?:that )?makes sense",
}
_PIECES = [(kind, re.compile(rf"(?:{pattern})(?: |$)")) for kind, pattern in _PATTERNS.items()]
_PADDING = re.compile(
    r"(?:oh|well|so|and|then|please|just|now|actually|sir|ma'am|(?:i am )?sorry|whoa)(?: |$)"
)
_PUZZLED = frozenset({"what", "sorry", "i am sorry", "huh", "sorry what", "again"})
_BACKCHANNEL = re.compile(
    r"(?:(?:m+|h+m+|m+h+m+|uh huh|ah|aha|oh|okay|yeah|yes|yep|right|all ?right|sure|i see|got it)"
    r"(?: |$))*"
)
_MORE = re.compile(
    rf"(?:(?:yes|yeah|okay|sure|thanks|and|so) )*{_PLEASE}"
    r"(?:go on|carry on|continue|keep going|(?:what|anything|who) else(?: is there)?"
    r"|(?:(?:tell|give|read) me |(?:can|may) i hear |say |is there (?:any(?:thing)? )?)?(?:a bit )?"
    r"(?:more|the rest|the others)(?: details?)?(?: about (?:that|it|this|them|those))?"
    r"|(?:what is (?:the )?)?next(?: step| one)?|then what|what then|(?<!okay )then"
    r"|is that all)(?: please)?"
)
_TYPICAL = {
    "goodbye, it was nice talking to you": Kind.GOODBYE,
    "bye, see you next time": Kind.GOODBYE,
    "could you repeat what you said": Kind.REPEAT,
    "say that once more, I did not hear you": Kind.REPEAT,
    "are you a real person or a computer": Kind.IDENTITY,
    "are you an artificial intelligence": Kind.IDENTITY,
    "am I talking to a bot": Kind.IDENTITY,
    "what sort of questions can you answer": Kind.ABILITIES,
    "what things can you help me with": Kind.ABILITIES,
    "what are you capable of": Kind.ABILITIES,
    "what topics do you know about": Kind.ABILITIES,
    "I enjoyed our chat": Kind.GOODBYE,
    "ask me the question again": Kind.REPEAT,
    "please speak more slowly": Kind.SLOWER,
    "you talk too fast for me": Kind.SLOWER,
    "please raise your voice, I can barely hear you": Kind.LOUDER,
    "increase the volume": Kind.LOUDER,
    "lower the volume": Kind.QUIETER,
    "please speak faster": Kind.FASTER,
    "thanks for the reply": Kind.THANKS,
    "you have been a great help, thank you": Kind.THANKS,
    "I want you to stop talking": Kind.STOP,
    "I thank you for helping me": Kind.THANKS,
    "I am grateful for the answer": Kind.THANKS,
    "how are you doing today": Kind.GREETING,
    "how have you been": Kind.GREETING,
}
_MIN_COSINE = 0.62


def kinds_in(said: Utterance) -> frozenset[Kind]:
    """The kinds of small talk that make up the whole turn; none if it holds anything more."""
    rest = said.plain
    if rest in _PUZZLED:
        return frozenset({Kind.REPEAT})
    found = set()
    while rest:
        matches = [(match.end(), kind) for kind, piece in _PIECES if (match := piece.match(rest))]
        if matches:
            end, kind = max(matches, key=lambda match: match[0])
            found.add(kind)
        elif padding := _PADDING.match(rest):
            end = padding.end()
        else:
            return frozenset()
        rest = rest[end:]
    return frozenset(found or {Kind.OKAY})


def kind_of(said: Utterance) -> Kind | None:
    found = kinds_in(said)
    if {Kind.SLOWER, Kind.LOUDER} <= found:
        return Kind.SLOWER_AND_LOUDER
    return next((kind for kind in Kind if kind in found), None)


def wants_more(said: Utterance) -> bool:
    return bool(_MORE.fullmatch(said.plain))


def is_backchannel(text: str) -> bool:
    """Whether `text` only shows that the caller is listening, as "mm-hm" does."""
    return bool(_BACKCHANNEL.fullmatch(plain(text)))


class LooseSmallTalk:
    """Small talk in freer words. It is tried after a refusal, so it never costs an answer."""

    def __init__(self, cache: PhraseCache) -> None:
        self._phrases = PhraseIndex(list(_TYPICAL), cache)

    def kind_of(self, said: EmbeddedUtterance) -> Kind | None:
        near = self._phrases.nearest(said.vectors[:1], _MIN_COSINE)
        return _TYPICAL[near[0][0]] if near else None
