"""The heads that tell which of our own details is asked for. They need no judge."""

from pathlib import Path

import numpy as np

from scripts import routing_sets as sets
from scripts.training.decisions import Case, Parts, fit_prior, print_figures
from scripts.training.fitting import save_head
from scripts.training.phrases import Example, as_tensor, examples_in, train_phrases
from voicerag.inference.heads import Linear
from voicerag.settings.models import ModelSettings
from voicerag.text.words import content_stems
from voicerag.understanding.about import ABOUT, DETAILS, AboutClassifier

# Our own detail in place of another party's is a wrong answer, and a miss goes to the documents.
_THRESHOLD = 0.85


def train(data: Path, models: ModelSettings) -> None:
    written = examples_in("about")
    own = [Example(text, name) for name in DETAILS for text in written[name]]
    stems = sorted({stem for each in own for stem in content_stems(each.text)})
    save_head("about-stems", {"stems": as_tensor(stems)})
    others = [Example(text, None) for text in (*examples_in("vague")["vague"], *written["other"])]
    turns, parts, cases = sets.labelled(sets.FITTING / "about.jsonl"), Parts(models), []
    heads = train_phrases("about", [*others, *own, *(Example(*turn) for turn in turns)], models)
    for text, label in turns:
        guess = AboutClassifier(sets.name_for(text), parts.without(text, heads)).guess(text)
        cases.append(Case("about.jsonl", text, label in guess.meant, guess))
    prior, log_odds = fit_prior(cases)
    save_head(f"{ABOUT.head}-prior", Linear(prior.weights, prior.bias - _THRESHOLD).tensors())
    print_figures(cases, log_odds >= _THRESHOLD, np.ones(len(cases)))
