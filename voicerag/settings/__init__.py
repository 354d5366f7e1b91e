"""Everything an operator can set in `voicerag.toml`, grouped by concern."""

from typing import Literal, Self
from zoneinfo import ZoneInfo

from voicerag.settings.country import Country
from voicerag.settings.devices import DeviceSettings, KioskSettings
from voicerag.settings.documents import DocumentSettings
from voicerag.settings.journal import JournalSettings
from voicerag.settings.language import RewriteSettings, SpeechSettings
from voicerag.settings.models import ModelSettings
from voicerag.settings.own_answers import AboutSettings, PinnedAnswer
from voicerag.settings.reply import Mode, ReplySettings
from voicerag.settings.requests import RequestSettings
from voicerag.settings.retrieval import RetrievalSettings
from voicerag.settings.routing import HandoffSettings, MessageSettings, SafetySettings, TaskSettings
from voicerag.settings.section import Section
from voicerag.settings.turns import TurnSettings

# These tables describe models, devices and files that are already open.
NEED_A_RESTART = ("models", "devices", "turns", "kiosk", "journal", "requests")


class Settings(Section):
    version: Literal[1] = 1
    name: str = ""
    greeting: str = ""
    contact: str = ""
    timezone: ZoneInfo | None = None
    country: Country = "US"
    about: AboutSettings = AboutSettings()
    answers: tuple[PinnedAnswer, ...] = ()
    documents: DocumentSettings = DocumentSettings()
    models: ModelSettings = ModelSettings()
    rewrite: RewriteSettings = RewriteSettings()
    retrieval: RetrievalSettings = RetrievalSettings()
    reply: ReplySettings = ReplySettings()
    speech: SpeechSettings = SpeechSettings()
    turns: TurnSettings = TurnSettings()
    devices: DeviceSettings = DeviceSettings()
    kiosk: KioskSettings = KioskSettings()
    journal: JournalSettings = JournalSettings()
    tasks: tuple[TaskSettings, ...] = ()
    messages: MessageSettings | None = None
    requests: RequestSettings = RequestSettings()
    safety: SafetySettings = SafetySettings()
    handoff: HandoffSettings = HandoffSettings()
    _forced_mode: Mode | None = None

    def forcing(self, mode: Mode | None) -> Self:
        """With the reply mode of the command line, if it gives one."""
        if mode is None:
            return self
        forced = self.model_copy(update={"reply": self.reply.model_copy(update={"mode": mode})})
        forced._forced_mode = mode
        return forced

    @property
    def takes_requests(self) -> bool:
        return bool(self.tasks) or self.messages is not None

    def replaced_by(self, saved: Self) -> Self:
        """What can be taken from `saved` while voicerag runs. The command line still wins."""
        held = {name: getattr(self, name) for name in NEED_A_RESTART}
        return saved.model_copy(update=held).forcing(self._forced_mode)
