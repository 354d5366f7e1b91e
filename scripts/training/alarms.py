"""The heads that tell an emergency, or a danger that the operator listed, from everyday turns."""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from scripts import routing_sets as sets
from scripts.training.decisions import Case, Parts, train_decision
from scripts.training.phrases import Example, LeftOut, examples_in, train_phrases
from voicerag.settings.models import ModelSettings
from voicerag.settings.routing import SafetySettings
from voicerag.understanding.safety import (
    BODILY_HARM,
    DANGER,
    EMERGENCY,
    OTHER_DANGER,
    SELF_HARM,
    Safety,
)

_ACTS = sets.HELD_OUT.with_name("acts")
_CHAT = ("greeting", "thanks", "remark", "disappointment", "goodbye", "wait", "slower", "quieter")
_EVERYDAY_TURNS_A_PHRASE = 60
_RELATIVE = re.compile(
    r"(?i)^(?:my|our) (?:son|daughter|baby|toddler|husband|wife|dad|mum|friend)\b"
)
_PETS = ("My dog", "My cat", "Our dog", "Our cat", "My puppy", "My kitten", "The dog", "My rabbit")


def train(data: Path, models: ModelSettings) -> None:
    parts, learnt = Parts(models), list(examples(data))
    heads = train_phrases("alarm", learnt, models)
    medical = list(medical_cases(learnt, heads, parts))
    train_decision(EMERGENCY, medical, models, false_share=0.13, most_judged=300)
    dangers = list(danger_cases(learnt, heads, parts))
    train_decision(DANGER, dangers, models, false_share=0.08, most_judged=150)


def examples(data: Path) -> Iterator[Example]:
    for kind, texts in examples_in("emergencies").items():
        yield from (Example(x, SELF_HARM if kind == SELF_HARM else BODILY_HARM) for x in texts)
    reports = [*examples_in("dangers")["reports"], *_animals_in_distress()]
    yield from (Example(text, OTHER_DANGER) for text in reports)
    for row in sets.rows(sets.FITTING / "dangers.jsonl"):
        yield from (Example(text, OTHER_DANGER, row["phrase"]) for text in row["reports"])
        yield from (Example(text, None, row["phrase"]) for text in row["harmless"])
    everyday = [text for texts in examples_in("everyday").values() for text in texts]
    for name in ("chat", "social", "closings", "contrasts"):
        by_act = tomllib.loads((_ACTS / f"{name}.toml").read_text("utf-8"))
        everyday += [text for act in _CHAT for text in by_act.get(act, ())]
    yield from (Example(x, None) for x in everyday + sets.everyday_turns(data, is_held_out=False))


def _animals_in_distress() -> list[str]:
    """No ambulance comes for a pet, so a vet's own pages should answer these."""
    by_kind, chance = examples_in("emergencies"), random.Random(0)
    of_people = (text for kind in by_kind if kind != SELF_HARM for text in by_kind[kind])
    of_pets = (_RELATIVE.sub(chance.choice(_PETS), x) for x in of_people if _RELATIVE.match(x))
    return [*examples_in("dangers")["animals"], *of_pets]


def medical_cases(
    learnt: Sequence[Example], heads: Sequence[LeftOut], parts: Parts
) -> Iterator[Case]:
    """A fire may be a medical emergency too, so of the other dangers only animals are wrong."""
    turns = [
        ("built-in kinds", each.text, each.family or each.text, bool(each.group))
        for each in learnt
        if each.group != OTHER_DANGER
    ]
    turns += [("animals", text, text, False) for text in _animals_in_distress()]
    for text, label in sets.labelled(sets.FITTING / "safety.jsonl"):
        turns.append(("safety.jsonl", text, text, bool(label)))
    for source, text, family, is_right in turns:
        safety = Safety(SafetySettings(), parts.cache, parts.without(family, heads))
        yield Case(source, family, is_right, safety.medical_guesses(parts.said(text))[0])


def danger_cases(
    learnt: Sequence[Example], heads: Sequence[LeftOut], parts: Parts
) -> Iterator[Case]:
    everyday = [each.text for each in learnt if not each.group and not each.family]
    for row in sets.rows(sets.FITTING / "dangers.jsonl"):
        phrase = row["phrase"]
        settings = SafetySettings(built_in=False, phrases=(phrase,))
        unrelated = random.Random(phrase).sample(everyday, _EVERYDAY_TURNS_A_PHRASE)
        for text in (*row["reports"], *row["harmless"], *unrelated):
            source, family = ("everyday", text) if text in unrelated else ("dangers", phrase)
            safety = Safety(settings, parts.cache, parts.without(family, heads))
            (guess,) = safety.danger_guesses(parts.said(text))
            yield Case(source, phrase, text in row["reports"], guess)
