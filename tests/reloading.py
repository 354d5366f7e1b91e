"""An engine on scripted models, whose reloader looks when it is told to."""

from tests.fakes import fake_models
from voicerag.engine import Engine
from voicerag.settings.load import load_settings
from voicerag.settings.models import ModelSettings


class Reloading:
    """`served` has each snapshot that has been swapped in."""

    def __init__(self, kb, settings=None, config=None, **models):
        own_cache = {"models": ModelSettings(cache=kb.parent / "cache")}
        settings = (settings or load_settings(kb).forcing("read")).model_copy(update=own_cache)
        self.engine = Engine(kb, settings, config=config, models=fake_models(settings, **models))
        self.reloader, self.served = self.engine.reloader, []

    def look(self, times=2):
        for _ in range(times):
            before = self.engine.snapshot
            self.reloader.look()
            if self.engine.snapshot is not before:
                self.served.append(self.engine.snapshot)

    @property
    def texts(self):
        return {each.id: each.blocks[0].text for each in self.engine.snapshot.folder.documents}
