"""The models that one use of voicerag needs, found at its start and handed to each part."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from voicerag.inference.act_head import ActHead
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import ActModel, Embedder, Judge, LanguageModel, PhraseModel
from voicerag.inference.judge import load_judge
from voicerag.inference.phrase_heads import PhraseHeads
from voicerag.inference.selection_heads import SelectionHeads
from voicerag.models.catalogue import Role
from voicerag.settings import Settings

if TYPE_CHECKING:
    from voicerag.speech.activity import Detector
    from voicerag.speech.recognition import Recogniser
    from voicerag.speech.synthesis import Voice


class Models:
    """A model is found on disk, or fetched, when it is first taken from here.

    So take models when building a part, never during a turn. What nobody takes is not even
    imported. Any role may be given instead, as in `Models(settings, judge=fake)`.
    """

    def __init__(self, settings: Settings, **given: Any) -> None:
        self._settings, self._uses_turn_model = settings.models, settings.turns.use_model
        for role in given:
            getattr(Models, role)  # A misspelt role would otherwise leave the real model in use.
        vars(self).update(given)

    def llm_for(self, settings: Settings) -> LanguageModel:
        """It is not even fetched until settings come under which a turn can reach it."""
        return _Unused() if "llm" in unused_roles(settings) else self.llm

    @cached_property
    def embedder(self) -> Embedder:
        return load_embedder(self._settings)

    @cached_property
    def acts(self) -> ActModel:
        return ActHead(self.embedder)

    @cached_property
    def phrase_heads(self) -> PhraseModel:
        return PhraseHeads()

    @cached_property
    def judge(self) -> Judge:
        return load_judge(self._settings)

    @cached_property
    def selection(self) -> SelectionHeads:
        return SelectionHeads.trained_for(self._settings.judge)

    @cached_property
    def llm(self) -> LanguageModel:
        from voicerag.inference.llm import load_llm

        return load_llm(self._settings)

    @cached_property
    def turn_model(self) -> LanguageModel | None:
        if not self._uses_turn_model:
            return None
        from voicerag.inference.llm import load_llm

        return load_llm(self._settings, "turn_model")

    @cached_property
    def recogniser(self) -> "Recogniser":
        from voicerag.speech.recognition import load_recogniser

        return load_recogniser(self._settings)

    @cached_property
    def voice(self) -> "Voice":
        from voicerag.speech.synthesis import load_voice

        return load_voice(self._settings)

    @cached_property
    def new_detector(self) -> Callable[[], "Detector"]:
        """Each caller needs their own, since it remembers the frames before."""
        from voicerag.speech.activity import load_detectors

        return load_detectors(self._settings)


def unused_roles(settings: Settings) -> set[Role]:
    """The models that no turn can reach under these settings."""
    unused: set[Role] = set() if settings.turns.use_model else {"turn_model"}
    if settings.reply.mode == "read" and not settings.tasks:
        unused.add("llm")
    return unused


class _Unused:
    def __getattr__(self, method: str) -> NoReturn:
        raise AttributeError(f"{method} was asked of a model that `unused_roles` left out")
