import pytest

from tests.reloading import Reloading
from voicerag.operations.teach import lesson, teach
from voicerag.settings.load import load_settings

UNUSABLE_TASK = """[[tasks]]\nname = "a"\nexamples = ["b"]
    parameters = [{name = "c", question = "D?", format = "anything nice"}]"""


class Watched(Reloading):
    def __init__(self, folder, text='name = "Old"\n', in_force=None):
        (kb := folder / "kb").mkdir(exist_ok=True)
        (kb / "hours.md").write_text("We open at 9 a.m.")
        self.file = kb / "voicerag.toml"
        self.file.write_text(text)
        super().__init__(kb, in_force)

    @property
    def applied(self):
        return [snapshot.settings for snapshot in self.served]

    def save(self, text):
        self.file.unlink() if text is None else self.file.write_text(text)
        self.look(3)


@pytest.fixture
def watched(tmp_path):
    return Watched(tmp_path)


def test_an_edit_applies_once_settled_and_keeps_command_line_options(watched):
    watched.file.write_text('name = "Ne')
    watched.look(1)
    watched.save('name = "New"\n[reply]\nmode = "generate"\ndeadline_ms = 900\n')
    [settings] = watched.applied
    assert (settings.name, settings.reply.deadline_ms, settings.reply.mode) == ("New", 900, "read")


@pytest.mark.parametrize(("name", "expected"), [("Old", []), ("New", ["New"])])
def test_an_edit_made_while_the_models_loaded_is_not_lost(watched, tmp_path, name, expected):
    watched = Watched(tmp_path, f'name = "{name}"\n', load_settings(watched.file.parent))
    watched.look(1)
    assert [settings.name for settings in watched.applied] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = New", "not valid TOML"),
        ('nmae = "New"', "Did you mean name?"),
        (UNUSABLE_TASK, "anything nice"),
        (None, "Cannot read"),
    ],
)
def test_a_broken_edit_is_explained_once_and_can_be_mended(watched, caplog, text, cause):
    watched.save(text)
    [message] = caplog.messages
    assert "last good settings" in message and cause in message and not watched.applied
    watched.save('name = "Mended"\n')
    assert [settings.name for settings in watched.applied] == ["Mended"]


def test_a_change_of_model_waits_for_a_restart_and_the_rest_applies(watched, caplog):
    watched.save('name = "New"\n[models]\njudge = "flan-t5-base"\n')
    [settings] = watched.applied
    assert (settings.name, settings.models.judge) == ("New", "flan-t5-large")
    assert "Restart voicerag for the change to [models]." in caplog.messages


TOP = '# The pool.\nname = "Elm"\n\n[reply]\ndeadline_ms = 900\n\n'
DOGS = '[[answers]]\nquestions = ["Dogs?"]\nreply = "No."\n\n'
CATS = DOGS.replace("Dogs", "Cats")
CODE = '[[answers]]\nquestions = ["Door code?"]\nrefuse = true\n\n'
SAFETY = '[safety]\nreply = "Call 999."\nphrases = ["I fell"]\n\n'
EXCLUDE = '[documents]\n# Private.\nexclude = ["staff"]\n'


@pytest.mark.parametrize("last", [EXCLUDE, SAFETY, CODE, EXCLUDE + DOGS + SAFETY])
@pytest.mark.parametrize("name", ["Elm", "Oak"])
def test_a_file_cut_off_anywhere_never_drops_what_protects(tmp_path, last, name):
    watched = Watched(tmp_path, TOP + CATS + last)
    edited = (TOP + CATS + last).replace("Elm", name).rstrip()
    # Cut straight after the edit, it cannot be told from a file that was written anew.
    unsure = range(edited.index("Oak"), edited.index("[reply]") + 1) if name == "Oak" else ()
    for length in set(range(len(edited))) - set(unsure):
        watched.save(edited[:length])
        assert not watched.applied, edited[:length]


@pytest.mark.parametrize("cut", ["", " \n", "# The pool.\n", TOP, TOP[:-3]])
def test_a_cut_off_file_is_explained_and_can_be_confirmed(tmp_path, caplog, cut):
    watched = Watched(tmp_path, TOP + DOGS + CATS)
    watched.save(cut)
    [message] = caplog.messages
    assert "last good settings" in message and "lost its end" in message and not watched.applied
    watched.save(f"{cut}\n# end\n")
    assert [settings.answers for settings in watched.applied] == [()]


@pytest.mark.parametrize(
    "edited",
    [
        TOP + SAFETY + EXCLUDE + DOGS,
        TOP + DOGS + CATS,
        TOP + SAFETY + EXCLUDE + DOGS + CATS.replace("No.", "Yes.").rstrip(),
        'name = "Oak"\n',
    ],
)
def test_a_deliberate_edit_goes_live(tmp_path, edited):
    watched = Watched(tmp_path, TOP + SAFETY + EXCLUDE + DOGS + CATS)
    watched.save(edited)
    assert len(watched.applied) == 1


@pytest.mark.parametrize("cut", ["", TOP])
def test_teaching_does_not_vouch_for_a_cut_off_file(tmp_path, cut):
    watched = Watched(tmp_path, TOP + EXCLUDE)
    watched.save(cut)
    teach(watched.file.parent, None, lesson(["Dogs?"], "No."))
    watched.save(watched.file.read_text())
    assert not watched.applied
    watched.save(TOP + DOGS + EXCLUDE)
    assert len(watched.applied) == 1


def test_a_conversation_follows_the_settings_and_its_documents_outlive_a_broken_edit(watched):
    dialog = watched.engine.dialog()
    watched.save(DOGS)
    assert dialog.ask("Dogs?").reply == "No."
    watched.file.write_text(UNUSABLE_TASK)
    watched.file.with_name("sauna.md").write_text("It is hot.")
    [problem] = watched.reloader.reload(settle_s=0)
    assert "last good settings" in problem and "sauna" in watched.texts
    assert dialog.ask("Dogs?").reply == "No."
