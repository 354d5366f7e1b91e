"""Whether a turn leans on the call, and which of the passages found the judge should read first."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from scripts.training.fitting import as_rows, fit_signals, folds_of, save_head
from scripts.training.questions import Example, read_examples
from voicerag.answer.select.contenders import Contender, screen
from voicerag.answer.select.retrieval import ranked
from voicerag.inference.interfaces import Vectors
from voicerag.inference.selection_heads import Signals
from voicerag.settings.models import ModelSettings

LEANING_KINDS = ("followup", "statement")
_STANDING_KINDS = ("switch", "direct", "paraphrase", "story")
# A first turn is easier to tell from a follow-up than a new subject is.
_FIRST_TURN_TRUST = 0.2
_DEPTHS = (1, 2, 3, 5)


def train(data: Path, models: ModelSettings) -> None:
    examples = read_examples(data, models)
    leaning = _fit_leaning(examples)
    save_head("leaning", leaning)
    answerable = [each for each in examples if each.answers]
    lists = [contenders_of(each, leaning) for each in answerable]
    save_head("rank", _fit_rank(answerable, lists))
    places = np.zeros(len(lists))
    for kept, left_out in folds_of([each.group for each in answerable]):
        rank = _fit_rank([answerable[at] for at in kept], [lists[at] for at in kept])
        places[left_out] = [_place(answerable[at], ranked(lists[at], rank)) for at in left_out]
    searched = np.array([_place(*pair) for pair in zip(answerable, lists, strict=True)])
    parts = np.array([each.part for each in answerable])
    print(f"A right passage in the top {_DEPTHS}: by the caller's words alone; ranked, held out")
    for part in dict.fromkeys(parts):
        own, new = (
            " ".join(f"{(found[parts == part] < depth).mean():.0%}" for depth in _DEPTHS)
            for found in (searched, places)
        )
        print(f"  {part} ({(parts == part).sum()}): {own}; {new}")


def contenders_of(example: Example, leaning_head: Signals) -> list[Contender]:
    """With their signals, in the order of the search."""
    question, retrieval = example.question, example.retrieval
    leaning = retrieval.leaning(leaning_head)
    return retrieval.with_signals(screen(question, retrieval.hits())[0], leaning)


def _place(example: Example, contenders: Sequence[Contender]) -> float:
    return next((at for at, each in enumerate(contenders) if example.marks(each)), np.inf)


def _fit_leaning(examples: Sequence[Example]) -> dict[str, Vectors]:
    labelled = [
        each
        for each in examples
        if each.kind in _STANDING_KINDS or (each.kind in LEANING_KINDS and each.question.earlier)
    ]
    return fit_signals(
        [each.retrieval.leaning_signals for each in labelled],
        [each.kind in LEANING_KINDS for each in labelled],
        freedom=0.01,
        trust=[1 if each.question.earlier else _FIRST_TURN_TRUST for each in labelled],
    )


def _fit_rank(examples: Sequence[Example], lists: Sequence[list[Contender]]) -> dict[str, Vectors]:
    """Makes the softmax over each list put its weight on the right passages."""
    names = list(lists[0][0].signals)
    rows = np.zeros((len(lists), max(map(len, lists)), len(names)))
    is_there, is_right = np.zeros((2, *rows.shape[:2]), bool)
    for at, (example, contenders) in enumerate(zip(examples, lists, strict=True)):
        if count := len(contenders):
            rows[at, :count], is_there[at, :count] = as_rows([c.signals for c in contenders]), True
            is_right[at, :count] = [bool(example.marks(each)) for each in contenders]
    spread, found = rows[is_there].std(axis=0) + 1e-6, is_right.any(axis=1)
    rows, is_there, is_right = rows[found] / spread, is_there[found], is_right[found]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        shares = softmax(np.where(is_there, rows @ weights, -np.inf), axis=1)
        right = (shares * is_right).sum(axis=1, keepdims=True)
        slope = np.einsum("lc,lcs->s", shares - shares * is_right / right, rows)
        return float(weights @ weights / 2 - np.log(right).sum()), slope + weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread
    return {name: np.array(weight, np.float32) for name, weight in zip(names, weights, strict=True)}
