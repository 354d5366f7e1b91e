"""Greedy generation under a grammar, on llama.cpp."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from voicerag.budget import Budget, Cancelled
from voicerag.inference.interfaces import LanguageModel, Message
from voicerag.inference.likeliest import likeliest
from voicerag.inference.llama.context import Context
from voicerag.inference.llama.grammar import Grammar, parsed_grammar
from voicerag.inference.llama.vocabulary import Tokens
from voicerag.inference.lookup import guess_next
from voicerag.inference.model_queue import ModelQueue
from voicerag.inference.runtimes import loaded_once
from voicerag.models.catalogue import Role
from voicerag.models.store import cache_folder, model_path
from voicerag.settings.models import ModelSettings

CONTEXT_TOKENS = 1024


class GgufModel:
    """The weights load on first use, since most replies are read as they stand."""

    def __init__(self, path: Path, threads: int, cache: Path) -> None:
        self._load = partial(Context, path, threads, CONTEXT_TOKENS, cache)
        self._queue = ModelQueue("LLM")

    @cached_property
    def _context(self) -> Context:
        return self._load()

    def complete(
        self,
        messages: Sequence[Message],
        grammar: str,
        *,
        max_tokens: int,
        should_stop: Callable[[], bool],
        opening: str = "",
        budget: Budget | None = None,
    ) -> str | None:
        """`max_tokens` counts what follows `opening`. A malformed grammar raises ValueError."""
        with suppress(Cancelled), self._queue.slot(budget, should_stop):
            vocabulary = self._context.vocabulary
            with parsed_grammar(vocabulary, grammar) as rules:
                if not all(map(rules.advance, vocabulary.tokens(opening))):
                    raise ValueError("the grammar does not allow the opening")
                runs = vocabulary.chat(messages)
                runs[-1] += vocabulary.following(runs[-1], opening)
                if (written := self._write(runs, rules, max_tokens, should_stop)) is not None:
                    return opening + vocabulary.spelling(written).decode(errors="replace")
        return None

    def next_tokens(
        self, context: str, text: str, budget: Budget | None = None
    ) -> dict[str, float]:
        budget = budget or Budget()
        with self._queue.slot(budget):
            vocabulary = self._context.vocabulary
            runs = vocabulary.passage(context, text)
            if (logits := self._context.read_prompt(runs, budget.cancelled)) is None:
                raise Cancelled
            return {
                vocabulary.spelling([token]).decode(errors="replace"): chance
                for token, chance in likeliest(logits).items()
            }

    def _write(
        self, runs: list[Tokens], rules: Grammar, max_tokens: int, should_stop: Callable[[], bool]
    ) -> list[int] | None:
        tokens = [token for run in runs for token in run]
        start, limit = len(tokens), min(len(tokens) + max_tokens, CONTEXT_TOKENS)
        if start > limit or (logits := self._context.read_prompt(runs, should_stop)) is None:
            return None
        # Guesses from earlier messages, the examples, are wrong too often to pay for themselves.
        last_message = start - len(runs[-1])
        rows = [logits]
        guess: Tokens = ()
        while True:
            # Each row is the model's view after one more guessed token: good while guesses hold.
            for row, guessed in zip(rows, (*guess, None), strict=True):
                token = rules.likeliest(row)
                if token is not None and self._context.vocabulary.is_end(token):
                    return tokens[start:]
                if token is None or len(tokens) == limit:
                    return None
                rules.advance(token)
                tokens.append(token)
                if token != guessed:
                    break
            if rules.is_exhausted():
                return tokens[start:]
            if should_stop():
                return None
            guess = rules.allowed_start(guess_next(tokens[last_message:])[: limit - len(tokens)])
            self._context.keep(len(tokens) - 1)
            rows = self._context.read((tokens[-1], *guess), outputs=1 + len(guess))


_shared_model = loaded_once(GgufModel)


def load_llm(settings: ModelSettings, role: Role = "llm") -> LanguageModel:
    return _shared_model(model_path(role, settings), settings.threads, cache_folder(settings))
