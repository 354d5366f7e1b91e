"""Scripted stand-ins for the models."""

import re
import zlib
from typing import ClassVar

import numpy as np

from voicerag.inference.interfaces import Reading
from voicerag.inference.selection_heads import SelectionHeads
from voicerag.shared_models import Models
from voicerag.text.words import content_stems


class FakeEmbedder:
    """Texts are near each other when they share words."""

    identity = "fake"

    def __init__(self):
        self.embedded = []

    def knows(self, word):
        return False

    def embed(self, texts):
        self.embedded += texts
        vectors = np.full((len(texts), 512), 1e-6, dtype=np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for stem in content_stems(text):
                row[zlib.crc32(stem.encode()) % len(row)] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class FakeActs:
    """A turn in `script` has the chances given there. Any other is known by a telltale word."""

    TELLTALES = (
        ("repeat", r"(?:say|repeat) that|^pardon"),
        ("slower", r"slower|slowly"),
        ("faster", r"faster"),
        ("louder", r"louder"),
        ("quieter", r"quieter"),
        ("spell", r"\bspell (?:that|it)"),
        ("go_on", r"^(?:go on|tell me more|what else)"),
        ("wait", r"give me a (?:minute|moment|second)"),
        ("identity", r"who are you|are you a robot"),
        ("person", r"\b(?:to|want) a person|^operator"),
        ("message", r"leave a message|call me back"),
        ("complaint", r"want to complain"),
    )

    def __init__(self, script=()):
        self.script = dict(script)

    def chances(self, text, last_move):
        found = (act for act, words in self.TELLTALES if re.search(words, text.lower()))
        return self.script.get(text) or next(({act: 1.0} for act in found), {"question": 0.8})


class FakePhraseHeads:
    """A phrase is inside a group if it has a telltale word. "Maybe" leaves an alarm in doubt."""

    TELLTALES: ClassVar = {
        "alarm": {
            "bodily harm": r"(?:not|stopped) breath|heart attack",
            "self-harm": r"kill myself",
            "danger": r"on fire",
        },
        "request": {"request": r"^(?!(?:what|when|how|is|do|does)\b)"},
        "vague": {"vague": r"^how much is (?:it|that)\b"},
        "about": {
            "address": r"your address",
            "phone": r"your phone number",
            "email": r"your email",
            "website": r"your website",
            "contact": r"contact you",
            "hours": r"you (?:open|close)|your (?:opening )?hours",
        },
    }

    def scores(self, head, phrases, vectors):
        def score(words, phrase):
            return (-0.2 if "maybe" in phrase else 1.0) if re.search(words, phrase) else -1.5

        groups = self.TELLTALES[head].items()
        return {name: np.array([score(words, each) for each in phrases]) for name, words in groups}


class FakeJudge:
    """`score` gives a prompt's log-odds. It marks the sentences in which `word` is found."""

    def __init__(self, score=lambda prompt: 5.0, word=()):
        self.score = score
        self.words = [word] if isinstance(word, str) else word
        self.prompts = []

    def read(self, prompt, budget=None):
        marks = (4.0 * any(word in each for word in self.words) for each in prompt.sentences)
        return Reading(self.verdict("reading", prompt.parts, budget), tuple(marks))

    def verdict(self, head, parts, budget=None):
        self.prompts.append(prompt := " ".join(parts))
        return self.score(prompt)


# No test of the logic rests on trained weights. Unmarked, the nearest sentence is said alone.
PLAIN_HEADS = SelectionHeads(
    leaning={"content": -6, "bias": 7.5},  # A turn leans if it has under two content words.
    rank={"score": 20, "leaning_gain": 20},
    mark={"mark": 3, "closeness_lag": -10, "bias": -4},
    confidence={"answers": 1},
)


class FakeLanguageModel:
    """Gives its outputs in order; an exception among them is raised."""

    def __init__(self, *outputs):
        self.outputs = list(outputs)
        self.calls = []
        self.chance_of_end = 0.3

    def next_tokens(self, context, text, budget=None):
        return {"?": self.chance_of_end, " the": 1 - self.chance_of_end}

    def complete(self, messages, grammar, *, max_tokens, should_stop, opening="", budget=None):
        self.calls.append((messages, grammar))
        output = self.outputs.pop(0)
        if isinstance(output, Exception):
            raise output
        return None if should_stop() else output


def fake_models(settings, **given):
    fakes = {
        "embedder": FakeEmbedder(),
        "acts": FakeActs(),
        "phrase_heads": FakePhraseHeads(),
        "judge": FakeJudge(),
        "selection": PLAIN_HEADS,
        "llm": FakeLanguageModel(),
        "turn_model": FakeLanguageModel(),
    }
    return Models(settings, **fakes | given)
