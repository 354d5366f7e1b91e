"""The heads that tell a taught question from one like it, and from a vague turn."""

import random
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from scripts import routing_sets as sets
from scripts.training.decisions import Case, Parts, train_decision
from scripts.training.phrases import Example, examples_in, train_phrases
from voicerag.index.places import Places
from voicerag.settings.models import ModelSettings
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.understanding.pinned import TAUGHT, PinnedMatcher

# Many of the wrong pairs are made to be harder than a neighbouring question is.
_FALSE_SHARE = 0.03
Pair = tuple[Sequence[str], str, bool]


def train(data: Path, models: ModelSettings) -> None:
    train_phrases("vague", _vague_or_not(data), models)
    train_decision(TAUGHT, list(cases(data, models)), models, _FALSE_SHARE)


def _vague_or_not(data: Path) -> list[Example]:
    written = examples_in("vague")
    groups = [each for own in sets.written_wordings(sets.FITTING, data).values() for each in own]
    clear = [text for each in groups for text in (*each.questions, *each.others, *each.neighbours)]
    clear += [*written["clear"], *sets.everyday_turns(data, is_held_out=False)[::3]]
    vague = [Example(text, "vague") for text in written["vague"]]
    return [*vague, *(Example(text, None) for text in clear)]


def cases(data: Path, models: ModelSettings) -> Iterator[Case]:
    parts = Parts(models)
    by_set = sets.written_wordings(sets.FITTING, data)
    by_set["cdc-faq"] = sets.cdc_wordings(data, parts.cache.embedder)[::2]
    by_set["requests"] = sets.request_wordings(parts.cache.embedder)
    for name, groups in by_set.items():
        for group in groups:
            for taught, asked, is_same in (_requests if name == "requests" else _pairs)(group):
                answer = PinnedAnswer(questions=tuple(taught), reply="Yes.")
                matcher = PinnedMatcher([answer], parts.cache, parts.models)
                guesses = matcher.guesses(asked, None, Places(), date.today())
                yield Case(name, group.questions[0], is_same, next(iter(guesses), None))


def _requests(group: sets.Wordings) -> Iterator[Pair]:
    """Two requests are the same though their names and dates differ."""
    yield from ((group.questions, text, True) for text in group.others[:3])
    yield sorted(group.others, key=len)[:2], group.others[-1], True
    yield from ((group.questions, text, False) for text in group.neighbours[:3])


def _pairs(group: sets.Wordings) -> Iterator[Pair]:
    """Other wordings are chattier than neighbours, and a head would learn just that.

    So tidy wordings are also asked as the same question, and chatty ones as a different one.
    """
    chance = random.Random(group.questions[0])
    others, near = (chance.sample(each, len(each)) for each in (group.others, group.neighbours))
    first, second = chance.sample(group.questions, 2)
    yield from ((group.questions, text, True) for text in others[:2])
    yield from ((group.questions, text, False) for text in near[:2])
    yield [first, others[0]] if chance.random() < 0.6 else [first], second, True
    yield [second], others[-1], True
    yield [near[2]], others[0], False
    yield near[-3:-1], others[-1], False
    yield [first, others[-1]], near[-1], False
