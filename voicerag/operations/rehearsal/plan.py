"""What a rehearsal asks: what a place of this kind would be asked, and the pages' figures."""

import tomllib
from itertools import zip_longest
from pathlib import Path

import numpy as np

from voicerag.index.index import Index
from voicerag.inference.interfaces import Embedder
from voicerag.operations.rehearsal.figures import Probe, figure_probes

# A question costs a core a second or more.
QUESTIONS_A_RUN = 100
_BANK = Path(__file__).with_name("bank.toml")
# Enough passages that one stray page does not decide what kind of place it is.
_PASSAGES_WEIGHED = 10
_MOST_KINDS, _CLOSE_BEHIND = 2, 0.85


def plan(index: Index, embedder: Embedder) -> tuple[dict[str, Probe], list[Probe]]:
    """The probes by their question, and the prices for which no question could be made."""
    common = [Probe(each, "common") for each in common_questions(index, embedder)]
    figures = figure_probes(index.passages)
    # In turn, so that a run which is stopped early has some of each.
    pairs = zip_longest(common, (each for each in figures if each.question))
    probes = {each.question: each for pair in pairs for each in pair if each}
    return probes, [each for each in figures if not each.question]


def common_questions(index: Index, embedder: Embedder) -> list[str]:
    bank = tomllib.loads(_BANK.read_text(encoding="utf-8"))
    fits = {}
    for name, kind in bank["kinds"].items() if index.passages else ():
        alike = index.passage_vectors @ embedder.embed(kind["signs"]).T
        fits[name] = float(np.sort(alike, axis=0)[-_PASSAGES_WEIGHED:].mean())
    best = sorted(fits, key=fits.__getitem__, reverse=True)[:_MOST_KINDS]
    kinds = [bank["kinds"][name] for name in best if fits[name] >= _CLOSE_BEHIND * fits[best[0]]]
    in_turn = zip_longest(bank["anywhere"], *(kind["questions"] for kind in kinds))
    return list(dict.fromkeys(each for row in in_turn for each in row if each))
