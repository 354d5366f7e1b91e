import pytest
from typer.testing import CliRunner

from voicerag.cli import build_app
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.settings.requests import notification_service

PAGE = """<title>{} | Elm Pool</title><main><h1>{}</h1><p>{}</p></main>
<footer><p>4 Mill Lane, Oakham LE15 6AB</p><p>01572 722577</p>
<h2>Opening hours</h2><ul><li>Mon-Fri: 9am-5pm</li><li>Saturday: 10am-2pm</li></ul></footer>"""


@pytest.fixture(autouse=True)
def on_a_server(monkeypatch):
    monkeypatch.setattr("voicerag.operations.time_zone.get_localzone_name", lambda: "Etc/UTC")


@pytest.fixture
def site(tmp_path):
    for name, text in (("Fees", "A swim costs £4."), ("News", "The plumber is on 020 7946 0123.")):
        (tmp_path / f"{name}.html").write_text(PAGE.format(name, name, text), "utf-8")
    return tmp_path


def init(folder, typed=None):
    return CliRunner().invoke(build_app(), ["init", str(folder)], typed, catch_exceptions=False)


def test_what_it_writes_loads_and_changes_no_default(tmp_path):
    folder = tmp_path / "my documents"
    assert f"voicerag check --kb '{folder}'" in init(folder).stdout
    assert load_settings(folder).model_dump() == Settings().model_dump()
    path = folder / "voicerag.toml"
    path.write_text(path.read_text().replace("# timezone", "timezone").replace("# [mes", "[mes"))
    assert load_settings(folder).timezone and load_settings(folder).messages is not None


@pytest.mark.parametrize(
    ("machine", "text", "zone"),
    [
        ("America/Denver", "Call (212) 736-5000.", "America/Denver"),
        ("UTC", "Call (312) 744-5000.", "America/Chicago"),
        (None, "A swim costs £4 at 4 Mill Lane, Oakham LE15 6AB.", "Europe/London"),
        ("Etc/UTC", "A swim costs $4.", "None"),
    ],
)
def test_it_writes_the_time_zone_or_asks_for_it(tmp_path, monkeypatch, machine, text, zone):
    monkeypatch.setattr("voicerag.operations.time_zone.get_localzone_name", lambda: machine)
    (tmp_path / "contact.md").write_text(text, "utf-8")
    assert ("Set `timezone`" in init(tmp_path).stderr) == (zone == "None")
    assert str(load_settings(tmp_path).timezone) == zone


def test_it_never_overwrites(tmp_path):
    path = tmp_path / "voicerag.toml"
    path.write_text("mine")
    with pytest.raises(VoiceragError, match="already exists"):
        init(tmp_path)
    with pytest.raises(VoiceragError, match="is a file"):
        init(path)
    assert path.read_text() == "mine"


def test_without_a_terminal_the_proposals_are_comments(site):
    assert "address" in init(site).stdout
    assert load_settings(site).model_dump() == Settings(timezone="Europe/London").model_dump()
    path = site / "voicerag.toml"
    lines = path.read_text().splitlines()
    path.write_text("\n".join(line[2:] if "Found in" in line else line for line in lines))
    settings = load_settings(site)
    assert (settings.name, settings.country) == ("Elm Pool", "GB")
    assert settings.about.address == "4 Mill Lane, Oakham LE15 6AB"
    assert settings.about.phone == "01572 722577"
    assert settings.about.hours == "Mon-Fri: 9am-5pm; Saturday: 10am-2pm"


def test_on_a_terminal_each_is_confirmed_corrected_or_left_out(site, monkeypatch):
    monkeypatch.setattr("voicerag.cli.init.has_terminal", lambda: True)
    shown = init(site, 'The "Elm" Pool\nUK\nGB\n-' + "\n" * 9).stdout
    settings = load_settings(site)
    assert (settings.name, settings.country, settings.about.address) == ('The "Elm" Pool', "GB", "")
    assert settings.contact == "You can call us at 01572 722577."
    assert str(settings.timezone) == "Europe/London" and settings.messages is not None
    assert 'Write "GB"' in shown


def test_it_asks_where_messages_go_and_never_shows_the_password(tmp_path, monkeypatch):
    monkeypatch.setattr("voicerag.cli.init.has_terminal", lambda: True)
    password = "p@ss w+%41/#&"
    where = f"the desk\ndesk@elm.example\n\n\n{password}\n"
    shown = init(tmp_path, "\n" * 10 + where).stdout
    assert (tmp_path / "voicerag.toml").stat().st_mode & 0o077 == 0
    (url,) = load_settings(tmp_path).requests.notify
    mail = notification_service(url.get_secret_value())
    assert (mail.smtp_host, mail.port, mail.secure_mode) == ("smtp.elm.example", 587, "starttls")
    assert (mail.user, mail.password) == ("desk@elm.example", password)
    assert "That will not work" in shown and "p@ss" not in shown
