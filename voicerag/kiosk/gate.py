"""Which turns a kiosk replies to, and when it forgets. Time is passed in, never read."""

from voicerag.kiosk.wake_phrase import without_wake_phrase
from voicerag.settings import Settings
from voicerag.turn import Turn

# Longer than the longest utterance, so that a visitor who starts just in time is heard out.
_OVERTIME_S = 35
# Or a "thank you" nearby, now and then, would keep a visitor's conversation for ever.
_SMALL_TALK_THAT_PROLONGS = 2


class TurnGate:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.kiosk
        self._min_similarity = settings.retrieval.min_similarity
        self._in_conversation = False
        self._refusals = self._small_talk = 0
        self._heard_at_s = self._replied_at_s = self._refused_at_s = -float("inf")

    def rephrase(self, heard: str) -> str:
        """The words to answer: the wake phrase is left out, and alone it is a greeting."""
        rest = without_wake_phrase(heard, self._settings.wake_phrase)
        return heard if rest is None else rest or "Hello."

    def admit(self, turn: Turn, now_s: float) -> bool:
        is_addressed = without_wake_phrase(turn.heard, self._settings.wake_phrase) is not None
        if is_addressed or now_s - self._heard_at_s > self._settings.idle_s:
            self._refusals = 0
        self._heard_at_s = now_s
        is_asleep = self._settings.wake_phrase and not (self._in_conversation or is_addressed)
        if is_asleep and turn.outcome != "safety":
            return False
        if turn.is_miss:
            if not self._may_refuse(turn, now_s):
                return False
            self._refusals += 1
            self._refused_at_s = now_s
        elif turn.outcome not in ("smalltalk", "handoff"):  # Chatter leads to both of these.
            self._refusals = 0
        is_more_small_talk = turn.outcome == "smalltalk" and self._in_conversation
        self._small_talk = self._small_talk + 1 if is_more_small_talk else 0
        self._prolong(now_s)
        return True

    def reply_ended(self, now_s: float) -> None:
        # The end of an interrupted goodbye is reported after the next turn was admitted.
        self._heard_at_s = now_s
        self._prolong(now_s)

    def said_goodbye(self) -> None:
        self._in_conversation = False
        self._refusals = 0

    def times_out(self, now_s: float, *, busy: bool, grace_s: float = 0) -> bool:
        """True once when a conversation is over for want of replies; chatter cannot prolong it."""
        allowed_s = self._settings.idle_s + grace_s + (_OVERTIME_S if busy else 0)
        is_over = self._in_conversation and now_s - self._replied_at_s > allowed_s
        self._in_conversation &= not is_over
        return is_over

    def _prolong(self, now_s: float) -> None:
        self._in_conversation = True
        if self._small_talk <= _SMALL_TALK_THAT_PROLONGS:
            self._replied_at_s = now_s

    def _may_refuse(self, turn: Turn, now_s: float) -> bool:
        if self._refusals < self._settings.max_refusals:
            return True
        # A visitor in a noisy lobby should still hear that the documents lack their answer.
        is_on_topic = turn.similarity is not None and turn.similarity >= self._min_similarity
        is_due = now_s - self._refused_at_s > self._settings.idle_s
        return is_on_topic and is_due and turn.heard.endswith("?")
