"""A spoken turn may have been misheard: hear it again, ask for it again, or answer warily."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from rapidfuzz import fuzz

from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.expectations import Expectations
from voicerag.dialog.questions import asking_first
from voicerag.dialog.router import REPEATED_REFUSALS
from voicerag.dialog.state import Routed, State, fixed_turn
from voicerag.dialog.task_turns import FAILED_TRIES
from voicerag.speech.transcript import Transcript
from voicerag.tasks.formats import Format
from voicerag.text.words import words
from voicerag.turn import NOT_UNDERSTOOD, UNINTELLIGIBLE, Turn
from voicerag.understanding.acts import NEEDS_A_PERSON

_SURE = 0.7
_UNCLEAR = 0.8
# Another language comes out as a fluent sentence that is this doubtful, at each of the hearings.
_NONSENSE_AT_FIRST, _NONSENSE = 0.15, 0.6
_LEAST_WORDS_OF_NONSENSE = 5
# An answer found with less confidence than this may be one to a misheard question.
_FIRM_ANSWER = 0.65
# Below the first, about one hearing in two has a wrong word, which can change the question.
_DOUBTFUL, _BEYOND_DOUBT = 0.6, 0.9
# A faint "no, thank you" can come out as "mm-hmm".
_GUESSWORK = 0.2
# These three are log-probabilities: what a guess may trail the likeliest by, what it gains by
# being a question, and what it gains for each unit of search score.
_FURTHEST_BEHIND = 5
_QUESTION_BONUS = 2.5
_NEARNESS_WEIGHT = 15
# Two hearings of one sound share most of their letters. Less is an echo of the prompt.
_SAME_SOUND = 50
_LONG_RUN = re.compile(r"((\d)\2{3})\2+")


@dataclass(frozen=True)
class SpokenTurn:
    """`route` replies to a text from `state`, and has no side effect."""

    first: Transcript
    state: State
    route: Callable[[str], Routed]
    expectations: Expectations
    budget: Budget
    today: date

    def routed(self) -> Routed:
        turn, after = routed = self._best_heard()
        is_final = after.has_ended or (turn.task is not None and turn.task.state == "done")
        if is_final and self.first.confidence < _GUESSWORK and turn.outcome != "safety":
            unheard = replace(fixed_turn("clarify", ""), heard=turn.heard)
            return routed if self.state.asked_to_repeat else _asking_to_repeat(unheard, self.state)
        return self._offered_first(turn, after) or routed

    def _offered_first(self, turn: Turn, after: State) -> Routed | None:
        """In place of an answer that may be to a question which was not asked."""
        is_shaky = self.first.confidence < _DOUBTFUL and (turn.confidence or 1) < _BEYOND_DOUBT
        is_plain = not (after.progress or after.memory.options or self.state.offer == "passage")
        evidence = after.memory.last_answer
        if not (turn.outcome == "answered" and is_shaky and is_plain and evidence):
            return None
        offer, memory = asking_first(turn, evidence, self.state.memory, after.memory)
        state = replace(
            after, memory=memory, offer=offer.offer, last_reply=offer.reply, answer=None
        )
        return replace(offer, reason="the question was not heard surely"), state

    def _best_heard(self) -> Routed:
        turn, after = routed = self.route(self.first.text)
        is_weak = turn.outcome == "answered" and (turn.confidence or 1) < _FIRM_ANSWER
        if is_weak or turn.offer == "passage" or _is_refusal(turn) or self._may_be_nonsense(turn):
            return routed if self.first.confidence >= _SURE else self._question_again(routed)
        awaiting = self.state.awaiting
        if awaiting and awaiting.wanted and turn.task and turn.outcome in ("task", "handoff"):
            is_stuck = after.progress is not None and after.progress.wanted == awaiting.wanted
            has_failed = is_stuck and turn.task.values == awaiting.values
            # Nothing in a code hints at its characters, so a doubtful one is often a wrong one.
            is_code = awaiting.wanted_code and awaiting.wanted.name in turn.task.values
            is_doubtful = is_code and self.first.confidence < _SURE
            if has_failed or is_doubtful or turn.reason == FAILED_TRIES:
                return self._value_again(awaiting.wanted.format) or routed
        return routed

    def _question_again(self, routed: Routed) -> Routed:
        """One guess is chosen before any is answered, so none is preferred for having an answer."""
        with self.budget.stage("second_hearing"):
            guesses = self._guesses(self.expectations.prompt_after(self.first.text))
            alike = [each for each in guesses if _likeness(each, self.first) >= _SAME_SOUND]
            best = max(alike, key=self._plausibility, default=None)
        if best and best.text != self.first.text:
            routed = self.route(best.text)
        turn, confidence = routed[0], best.confidence if best else 0
        is_nonsense = confidence < _NONSENSE and self._may_be_nonsense(turn)
        if is_nonsense and self.state.asked_to_repeat:
            return replace(fixed_turn("refused", "", UNINTELLIGIBLE), heard=turn.heard), self.state
        if is_nonsense or (confidence < _UNCLEAR and _leads_nowhere(*routed)):
            return routed if self.state.asked_to_repeat else _asking_to_repeat(turn, self.state)
        return routed

    def _may_be_nonsense(self, turn: Turn) -> bool:
        """A task's values, such as a name, are often doubtful, and it counts its own tries."""
        is_sentence = len(words(self.first.text)) >= _LEAST_WORDS_OF_NONSENSE
        is_doubtful = is_sentence and self.first.confidence < _NONSENSE_AT_FIRST
        return is_doubtful and not (self.state.progress or turn.outcome in ("safety", "answered"))

    def _value_again(self, wanted: Format) -> Routed | None:
        """The likeliest guess that fits the format. The caller will hear it read back."""
        with self.budget.stage("second_hearing"):
            guesses = self._guesses(self.expectations.prompt(self.state.awaiting))
        fitting: dict[str, str] = {}
        for guess in (*guesses, self.first):
            if len(values := wanted.find(guess.text, self.today, asked=True).values) == 1:
                fitting.setdefault(values[0], guess.text)
        # Whisper often counts one too many in a long run of a digit, and seldom one too few.
        shapes = [_LONG_RUN.sub(r"\1", value) for value in fitting]
        alike = [value for value, shape in zip(fitting, shapes, strict=True) if shape == shapes[0]]
        return self.route(fitting[min(alike, key=len)]) if alike else None

    def _guesses(self, prompt: str) -> Sequence[Transcript]:
        guesses = self.first.hear_again(prompt, self.budget)
        least = max((each.log_probability for each in guesses), default=0) - _FURTHEST_BEHIND
        return [each for each in guesses if each.log_probability >= least]

    def _plausibility(self, guess: Transcript) -> float:
        nearness = _NEARNESS_WEIGHT * self.expectations.nearness(guess.text)
        return guess.log_probability + _QUESTION_BONUS * guess.text.endswith("?") + nearness


def _likeness(one: Transcript, other: Transcript) -> float:
    return fuzz.ratio(" ".join(words(one.text)), " ".join(words(other.text)))


def _is_refusal(turn: Turn) -> bool:
    return turn.outcome == "refused" or turn.reason == REPEATED_REFUSALS


def _leads_nowhere(turn: Turn, after: State) -> bool:
    """An offer names its subject, and a plain complaint or order was made out well enough."""
    return _is_refusal(turn) and not (after.act in NEEDS_A_PERSON and after.is_sure)


def _asking_to_repeat(refusal: Turn, state: State) -> Routed:
    """The conversation stays where it was, and the turn counts as no refusal and no failed try."""
    question = state.awaiting.prompt if state.awaiting else lines.SAY_IT_AGAIN
    turn = replace(
        refusal,
        outcome="clarify",
        reply=f"{lines.NOT_CAUGHT} {question}",
        reason=NOT_UNDERSTOOD,
        offer=None,
        task=state.progress.record() if state.progress else None,
    )
    return turn, replace(state, asked_to_repeat=True)
