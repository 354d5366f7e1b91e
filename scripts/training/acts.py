"""The head that tells what a turn does.

It learns from fixtures/acts, where each file has arrays of turns by act. Those under a table,
such as `[offered]`, hold only after that move of ours. The judge's training calls and DATA add
questions and small talk. The organisations of DATA/real, and half of the small talk, are left out
and measured.
"""

import json
import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from scripts.training.fitting import save_head
from voicerag.index.vectors import cached_vectors
from voicerag.inference.act_head import ActHead, embedded_parts, features
from voicerag.inference.embedder import load_embedder
from voicerag.models.store import cache_folder
from voicerag.settings.models import ModelSettings
from voicerag.understanding.acts import CHAT, NEEDS_A_PERSON, Act, ActClassifier, Move
from voicerag.understanding.utterance import Utterance

FIXTURES = Path(__file__).parents[2] / "fixtures"
_FREEDOM = 2.5
# An example of a rare act counts for more: 0 would weigh examples alike, and 1 acts alike.
_BALANCE = 0.28
_UNPUNCTUATED_SHARE = 0.2
_OPENING = {Act.GREETING, Act.THANKS, Act.REMARK, Act.DISAPPOINTMENT, Act.WAIT, Act.YES, Act.NO}
_REACTING = {Act.THANKS, Act.REMARK, Act.DISAPPOINTMENT}
_FILLERS = ("Okay,", "Okay.", "Right,", "Oh,", "Well,", "Um,", "Ah, okay.", "Hmm.", "All right.")
_CLINC_ACTS = {
    "are_you_a_bot": Act.IDENTITY,
    "cancel": Act.NEVER_MIND,
    "goodbye": Act.GOODBYE,
    "greeting": Act.GREETING,
    "no": Act.NO,
    "repeat": Act.REPEAT,
    "thank_you": Act.THANKS,
    "what_can_i_ask_you": Act.ABILITIES,
    "yes": Act.YES,
}


@dataclass(frozen=True)
class Example:
    """Without a `move`, the turn means the same whatever we said."""

    text: str
    act: Act
    move: Move | None = None


def written_examples() -> Iterator[Example]:
    for path in sorted(FIXTURES.glob("acts/*.toml")):
        for name, group in tomllib.loads(path.read_text("utf-8")).items():
            move, by_act = (Move(name), group) if isinstance(group, dict) else (None, {name: group})
            for act, texts in by_act.items():
                yield from (Example(text, Act(act), move) for text in texts)


def train(data: Path, models: ModelSettings) -> None:
    embedder = load_embedder(models)
    examples = varied([*written_examples(), *_borrowed(data)], random.Random(0))
    parts = [part for example in examples for part in embedded_parts(example.text)]
    vectors = cached_vectors(parts, embedder, cache_folder(models), "Embedding the examples")
    rows = vstack(
        [
            csr_array(features(pair, example.text, example.move or Move.TOLD)[None])
            for pair, example in zip(np.split(vectors, len(examples)), examples, strict=True)
        ]
    )
    model = LogisticRegression(C=_FREEDOM, max_iter=300)
    counts = Counter(example.act for example in examples)
    weights = [(counts[Act.QUESTION] / counts[each.act]) ** _BALANCE for each in examples]
    model.fit(rows, [example.act.value for example in examples], weights)
    tensors: dict[str, Any] = {
        "acts": np.frombuffer(" ".join(model.classes_).encode(), np.uint8),
        "weights": model.coef_.astype(np.float16),
        "bias": model.intercept_.astype(np.float32),
    }
    save_head("acts", tensors)
    print(f"{len(examples)} turns learnt. On the organisations left out:")
    _measure(ActClassifier(ActHead(embedder)), data)


def varied(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """Each after some move of ours, with turns of two acts, and some without punctuation."""
    varied = []
    for example in (*examples, *_joined(examples, chance)):
        move = example.move or chance.choices(list(Move), (5, 3, 1, 1))[0]
        varied.append(replace(example, move=move))
        if chance.random() < _UNPUNCTUATED_SHARE:
            bare = re.sub(r"[.,?!]", "", example.text).lower()
            varied.append(Example(bare, example.act, move))
    return varied


def _joined(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """In "Lovely, thanks. Can I park?" the act that counts is the one that wants something."""

    def of(*acts: Act) -> list[Example]:
        return [each for each in examples if each.act in acts and each.text[-1] in ".?!"]

    asking, needing, reacting = of(Act.QUESTION), of(*NEEDS_A_PERSON), of(*_REACTING)
    questions = [each for each in asking if each.text.endswith("?")]
    statements = [each for each in asking if each.text.endswith(".") and not each.move]
    stories = [each.text for each in statements]
    # A story's own question is cut off, so that a long opening does not mark a turn as one.
    stories += [each.text.rpartition(". ")[0] + "." for each in questions if ". " in each.text]
    openings = [each.text for each in of(*_OPENING)]
    reactions = [each.text for each in reacting]
    rare = of(*CHAT - _REACTING - {Act.GOODBYE, Act.GREETING}, Act.TAKE_BACK)
    for count, firsts, seconds in (
        (900, openings, asking),
        (200, _FILLERS, asking),
        (300, _FILLERS, statements),
        (350, stories, questions),
        (400, openings, needing),
        (250, _FILLERS, needing),
        (350, stories, needing),
        (500, reactions, of(Act.THANKS, Act.GOODBYE, Act.REMARK)),
        (250, _FILLERS, reacting),
        (600, _FILLERS, rare),
    ):
        for second in chance.choices(seconds, k=count):
            yield replace(second, text=f"{chance.choice(firsts)} {second.text}")
    for count, leads, endings in (
        (150, questions, stories),
        (100, questions, ("Thanks.", "Thank you.", "Cheers.", "Sorry.", "Just wondering.")),
        (60, needing, stories),
        (40, needing, ("Thanks.", "Thank you.")),
    ):
        for lead in chance.choices(leads, k=count):
            yield replace(lead, text=f"{lead.text} {chance.choice(endings)}")


def _borrowed(data: Path) -> Iterator[Example]:
    questions = [row["text"] for row in _rows(data, "training/*/training.jsonl")]
    questions += [turn["text"] for turn in _turns(FIXTURES, "training/calls/*.jsonl")]
    questions += [turn["text"] for turn in _turns(data, "dstc10/*/cases.jsonl")]
    # The rest of the off-topic requests mix orders with questions.
    off_topic = (turn["text"] for turn in _turns(data, "clinc-oos/cases.jsonl"))
    questions += [text for text in off_topic if re.match(r"(?:wh|how)(?!.* my )", text)]
    yield from (Example(text, Act.QUESTION) for text in dict.fromkeys(questions))
    for row in _rows(data, "clinc-oos/smalltalk.jsonl")[::2]:
        yield Example(row["text"], _CLINC_ACTS[row["intent"]])


def _measure(classifier: ActClassifier, data: Path) -> None:
    turns = [*_turns(data, "real/*/calls.jsonl"), *_turns(data, "real/*/cases.jsonl")]
    counts: dict[str, Counter[str]] = {}
    for turn in (*turns, *_rows(data, "real/*/training.jsonl")):
        understood = classifier.classify(Utterance(turn["text"]), Move.TOLD)
        found = "chat" if understood.act in CHAT else "help"
        found = "question" if understood.act is Act.QUESTION else found
        expected = turn["expect"] if turn.get("expect") in ("chat", "help") else "question"
        counts.setdefault(expected, Counter())[
            found if understood.is_sure else f"maybe {found}"
        ] += 1
    for expected, taken in counts.items():
        print(f"{expected}: {taken.total()} turns, taken for {dict(taken.most_common())}")
    small_talk = _rows(data, "clinc-oos/smalltalk.jsonl")[1::2]
    acts = [classifier.classify(Utterance(row["text"]), Move.TOLD).act for row in small_talk]
    print(f"people's small talk: {sum(act in CHAT for act in acts)} of {len(acts)} taken for chat")


def _rows(folder: Path, pattern: str) -> list[dict[str, Any]]:
    if not (paths := sorted(folder.glob(pattern))):
        raise SystemExit(f"{folder} has no {pattern}.")
    texts = (path.read_text("utf-8") for path in paths)
    return [json.loads(line) for text in texts for line in text.splitlines()]


def _turns(folder: Path, pattern: str) -> list[dict[str, Any]]:
    return [turn for row in _rows(folder, pattern) for turn in row["turns"]]
