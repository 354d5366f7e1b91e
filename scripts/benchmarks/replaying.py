"""Sparing a long benchmark the time of giving a model the same input again."""

import hashlib
import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from voicerag.budget import Budget
from voicerag.settings import Settings
from voicerag.shared_models import Models


class Replayer:
    """A model runs on any input that is new to it, and on one call in `real_every`."""

    def __init__(self, real_every: int) -> None:
        self._real_every = real_every
        self._answers: dict[bytes, Any] = {}
        self._lock = threading.Lock()
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)

    def text_models(self, settings: Settings) -> dict[str, Any]:
        """For `Models`: those that always answer the same text alike."""
        real = Models(settings)
        roles = "embedder", "judge", "llm", "turn_model"
        models = {role: getattr(real, role) for role in roles}
        return {role: model and Replayed(self, role, model) for role, model in models.items()}

    def is_due(self, role: str) -> bool:
        """Counts a call, and says whether it is one that must run."""
        with self._lock:
            self.counts[role]["calls"] += 1
            return not self.counts[role]["calls"] % self._real_every

    def note(self, role: str, event: str) -> None:
        with self._lock:
            self.counts[role][event] += 1

    def call(
        self, role: str, about: object, run: Callable[..., Any], /, *arguments: Any, **keywords: Any
    ) -> Any:
        """`about` is whatever else the answer depends on than the arguments."""
        given = (*arguments, *keywords.values())
        # A budget and a callback differ on every call, and say only when to give up.
        inputs = [each for each in given if not (isinstance(each, Budget) or callable(each))]
        key = hashlib.sha256(ascii((role, about, inputs)).encode()).digest()
        if not self.is_due(role) and key in self._answers:
            return self._answers[key]
        self.note(role, "real")
        answer = run(*arguments, **keywords)
        is_cancelled = any(each.cancelled() for each in given if isinstance(each, Budget))
        # What was given up is no answer to replay.
        if not (is_cancelled or keywords.get("should_stop", bool)()):
            self._answers[key] = answer
        return answer


class Replayed:
    """Stands for a model whose every method is a function of its arguments."""

    def __init__(self, replayer: Replayer, role: str, model: object) -> None:
        self._replayer, self._role, self._model = replayer, role, model

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._model, name)
        return (
            partial(self._replayer.call, self._role, name, member) if callable(member) else member
        )
