from tests.fakes import fake_models
from voicerag.documents.watcher import Watcher
from voicerag.engine import Engine
from voicerag.settings import Settings
from voicerag.settings.watcher import SettingsWatcher

QUESTION = "When does the garage open?"


def test_a_conversation_follows_the_documents_until_the_last_is_deleted(tmp_path, monkeypatch):
    watchers = []

    def watcher_that_looks_when_told(*arguments, **options):
        watchers.append(Watcher(*arguments, interval_s=3600, **options))
        return watchers[0]

    def ask_once_settled():
        watchers[0].look()
        watchers[0].look()
        return dialog.ask(QUESTION)

    monkeypatch.setattr("voicerag.engine.Watcher", watcher_that_looks_when_told)
    hours = tmp_path / "kb" / "hours.md"
    hours.parent.mkdir()
    hours.write_text("# Hours\n\nThe garage opens at 9 a.m.\n")
    settings = Settings.model_validate(
        {"models": {"cache": tmp_path / "cache"}, "reply": {"mode": "read"}}
    )
    with Engine(hours.parent, settings, models=fake_models(settings)) as engine, engine.watching():
        dialog = engine.dialog()
        assert "9 a.m." in dialog.ask(QUESTION).reply
        hours.write_text("# Hours\n\nThe garage opens at 10 a.m.\n")
        assert "10 a.m." in ask_once_settled().reply
        hours.unlink()
        assert ask_once_settled().outcome == "refused"


def test_a_conversation_follows_the_settings_and_outlives_a_broken_task(tmp_path, monkeypatch):
    watchers = []

    def watcher_that_looks_when_told(*arguments):
        watchers.append(SettingsWatcher(*arguments, interval_s=3600))
        return watchers[0]

    def ask_after_saving(text):
        (tmp_path / "voicerag.toml").write_text(text)
        watchers[0].look()
        watchers[0].look()
        return dialog.ask(QUESTION).reply

    monkeypatch.setattr("voicerag.engine.SettingsWatcher", watcher_that_looks_when_told)
    (tmp_path / "hours.md").write_text("# Hours\n\nThe garage opens at 9 a.m.\n")
    settings = Settings.model_validate({"models": {"cache": tmp_path / ".cache"}})
    pinned = f'[[answers]]\nquestions = ["{QUESTION}"]\nreply = "At dawn."\n'
    broken = """[[tasks]]\nname = "a"\nexamples = ["b"]
        parameters = [{name = "c", question = "D?", format = "anything nice"}]"""
    with Engine(tmp_path, settings, models=fake_models(settings)) as engine, engine.watching():
        dialog = engine.dialog()
        assert ask_after_saving(pinned) == "At dawn."
        assert ask_after_saving(broken) == "At dawn."
