import json
import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from tests.processes import SMALL_MODELS, Notifications, Running
from tests.server.harness import OPERATOR, TOKEN, Clients
from voicerag.audio import SPEAKING_RATE
from voicerag.audio.resampling import resample
from voicerag.cli import build_app
from voicerag.errors import VoiceragError
from voicerag.server.arguments import default_max_callers, parse_origin
from voicerag.settings.models import ModelSettings
from voicerag.speech.synthesis import load_voice
from voicerag.storage.journal import read_records


def refusal(*arguments):
    with pytest.raises(VoiceragError) as raised:
        CliRunner().invoke(build_app(), ["serve", *arguments], catch_exceptions=False)
    return str(raised.value)


@pytest.fixture(autouse=True)
def no_secrets(monkeypatch):
    monkeypatch.delenv("VOICERAG_TOKEN", raising=False)
    monkeypatch.delenv("TWILIO_AUTH_TOKEN", raising=False)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("--allow-origin *", "without a path or wildcard"),
        ("--allow-origin https://example.org/page", "without a path"),
        ("--allow-host https://example.org", "the name alone"),
        ("--allow-address pbx", "192.168.1.20"),
        ("--key key.pem", "needs --cert"),
        ("--cert missing.pem", "a PEM certificate"),
        ("--port 9092 --audiosocket 9092", "a different port"),
        ("--twilio http://example.org", "https://"),
        ("--twilio https://example.org", "TWILIO_AUTH_TOKEN"),
        ("--twilio https://example.org --twilio-transfer 555", "a full number"),
        ("--twilio-transfer +15555550100", "needs --twilio"),
    ],
)
def test_mistakes_are_explained_before_any_model_loads(arguments, advice):
    assert advice in refusal(*arguments.split())


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Give --wyoming a free port" in refusal(
            "--port=0", f"--wyoming={taken.getsockname()[1]}"
        )


def test_a_short_token_is_refused(monkeypatch):
    monkeypatch.setenv("VOICERAG_TOKEN", "secret")
    assert "16" in refusal()


def test_an_origin_is_written_as_a_browser_sends_it():
    assert parse_origin("HTTPS://Example.org:443/") == "https://example.org"
    assert parse_origin("http://localhost:3000") == "http://localhost:3000"


@pytest.mark.parametrize(("cores", "lines"), [(1, 2), (2, 4), (64, 8)])
def test_the_default_number_of_lines_follows_the_cores(monkeypatch, cores, lines):
    monkeypatch.setattr("voicerag.server.arguments.usable_cores", lambda: cores)
    assert default_max_callers() == lines


def speak(client, text, rate):
    """In one burst, so that a slow machine cannot cut it."""
    speech = np.concatenate(list(load_voice(ModelSettings()).clauses(text)))
    for piece in np.array_split(resample(speech, SPEAKING_RATE, rate), 2):
        client.speak(piece)


@pytest.mark.real
def test_real_models_answer_a_page_a_phone_and_home_assistant_at_once(tmp_path):
    journal, systemd = tmp_path / "journal.sqlite", Notifications()
    environment = {**os.environ, "NOTIFY_SOCKET": systemd.address}
    ports = "--port=0", "--audiosocket=0", "--wyoming=0", "--max-callers=3"
    with Running(tmp_path, environment, "serve", *ports, "--journal", journal) as running:
        running.wait_for(lambda: "Ready" in running.log(), "the server")
        *tcp, url = re.findall(r"(?:http://)?127\.0\.0\.1:\d+", running.log())
        clients = Clients(url, *tcp)
        with clients.page() as page, clients.phone() as phone, ThreadPoolExecutor() as pool:
            speak(page, "What time do you open on Saturday?", 16_000)
            speak(phone, "Can my first visit be by video?", 8000)
            typed = pool.submit(clients.say_to_home_assistant, "Is there parking?")
            phone.listen(until=lambda frame: len(running.records()) == 3)
            assert "9 a.m." in page.next("turn")["record"]["reply"] and page.audio
        assert running.stop(signal.SIGTERM) == 0
    assert {"READY=1", "STOPPING=1"} <= set(systemd.received())
    systemd.close()
    assert typed.result().type == "handled" and np.any(phone.frames)
    records = read_records(journal)
    sources = sorted(record["source"] for record in records)
    assert sources == ["kb-hours", "kb-parking", "kb-video-visits"]
    assert len({record["conversation"] for record in records}) == 3
    assert sorted(running.records(), key=str) == sorted(records, key=str)


@pytest.mark.real
def test_the_operator_teaches_and_edits_while_it_serves(tmp_path):
    (kb := tmp_path / "kb").mkdir()
    (kb / "hours.md").write_text("# Hours\n\nThe library opens at 9 a.m.\n")
    (config := tmp_path / "settings.toml").write_text(f'{SMALL_MODELS}reply.mode = "read"\n')
    environment = {**os.environ, "VOICERAG_TOKEN": TOKEN}
    files = "--kb", kb, "--config", config, "--journal", tmp_path / "journal.sqlite"
    with Running(tmp_path, environment, "serve", "--port=0", *files) as running:
        running.wait_for(lambda: "Ready" in running.log(), "the server")
        clients = Clients(re.search(r"http://\S+", running.log())[0], "", "")
        question, reply = "Do you lend telescopes?", "Yes, for a week at a time."
        assert clients.ask(question).json()["outcome"] == "refused"
        assert clients.get("/api/operator/calls").status_code == 401
        [call] = clients.get("/api/operator/calls", headers=OPERATOR).json()["calls"]
        assert (call["heard"], call["unanswered"]) == (question, 1)
        assert clients.get("/api/operator/requests", headers=OPERATOR).json()["threads"] == []
        lesson = {"questions": [question], "reply": reply}
        clients.request("POST", "/api/operator/answers", json=lesson, headers=OPERATOR)
        assert reply in config.read_text()
        running.wait_for(lambda: clients.ask(question).json().get("reply") == reply, "the lesson")
        (kb / "hours.md").write_text("# Hours\n\nThe library opens at 10 a.m.\n")
        hours = "When does the library open?"
        running.wait_for(lambda: "10" in clients.ask(hours).json().get("reply", ""), "the edit")
        assert running.stop(signal.SIGTERM) == 0


@pytest.mark.parametrize(
    ("flags", "folder"), [(["--max-callers", "2"], "/srv/voicerag"), (["--kb", "/docs"], "/docs")]
)
def test_flags_given_to_the_container_keep_its_folder(monkeypatch, flags, folder):
    def name_it(kb):
        raise VoiceragError(str(kb))

    monkeypatch.setattr("voicerag.cli.options.folder_or_sample", name_it)
    recipe = (Path(__file__).parents[2] / "packaging" / "Containerfile").read_text()
    _, _, *fixed = json.loads(re.search("^ENTRYPOINT (.*)", recipe, re.MULTILINE)[1])
    assert refusal(*fixed, *flags) == folder


@pytest.mark.parametrize("setting", ["", 'timezone = "UTC"'])
def test_a_server_that_goes_by_utc_unasked_says_so(tmp_path, monkeypatch, caplog, setting):
    monkeypatch.setattr("time.tzname", ("UTC", "UTC"))
    monkeypatch.setattr("voicerag.cli.serve.log_to_stderr", lambda: None)
    (tmp_path / "voicerag.toml").write_text(setting)
    refusal("--kb", str(tmp_path), "--cert", "missing.pem")
    assert ("Set `timezone`" in caplog.text) == (not setting)
