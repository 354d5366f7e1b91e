import json

import pytest
from typer.testing import CliRunner

from tests.fakes import FakeJudge, fake_models
from voicerag.cli import build_app
from voicerag.errors import VoiceragError
from voicerag.settings.load import load_settings


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "pool.md").write_text("# Pool\n\nA locker costs $2.\n")
    (tmp_path / "voicerag.toml").write_text('[models]\ncache = ".cache"\n[reply]\nmode = "read"\n')
    doubting = FakeJudge(lambda _: -9)
    monkeypatch.setattr("voicerag.engine.Models", lambda given: fake_models(given, judge=doubting))

    def run(*arguments, typed=None):
        arguments = [*map(str, arguments), "--kb", str(tmp_path)]
        return CliRunner().invoke(build_app(), arguments, typed, catch_exceptions=False)

    return run


def test_it_shows_the_answer_and_eval_runs_what_was_taught(run, tmp_path):
    shown = run("teach", "Dogs?", "On a lead.", "--also", "Can my dog come?", "--json").stdout
    assert [json.loads(line)["reply"] for line in shown.splitlines()] == ["On a lead."] * 2
    run("teach", "What is the door code?", "--refuse")
    scores = json.loads(run("eval", tmp_path / "voicerag.toml", "--json").stdout)
    assert (scores["turns"], scores["right"], scores["wrong"]) == (3, 1, 0)


def test_an_answer_can_be_taught_before_there_are_documents(run, tmp_path):
    (tmp_path / "pool.md").unlink()
    result = run("teach", "Dogs?", "On a lead.")
    assert result.exit_code == 0 and "holds no documents" in result.stderr
    assert load_settings(tmp_path).answers[0].reply == "On a lead."


@pytest.mark.parametrize("arguments", [["Dogs?"], ["Dogs?", "Yes.", "--refuse"], ["--refuse"]])
def test_half_a_command_gets_the_whole_one(run, arguments):
    with pytest.raises(VoiceragError, match='teach "QUESTION" "REPLY"'):
        run("teach", *arguments)


def test_the_walk_offers_the_commonest_first_and_saves_each_choice(run, tmp_path):
    journal = tmp_path / ".journal"
    asked = ["Dogs?"] * 4 + ["Locker price?"] * 3 + ["Door code?"] * 2 + ["Sauna?"]
    for question in asked:
        run("ask", question, "--journal", journal)
    shown = run("teach", "--journal", journal, typed="7\nskip\n\nOn a lead.\n1\nr\n\n").output
    answers = [(each.questions, each.reply) for each in load_settings(tmp_path).answers]
    assert answers == [
        (("Dogs?",), "On a lead."),
        (("Locker price?",), "A locker costs $2."),
        (("Door code?",), ""),
    ]
    assert "7 is not one of the choices" in shown and "pinned" in shown
    again = run("teach", "--journal", journal, typed="q\n").output
    assert "Sauna?" in again and "Dogs?" not in again


@pytest.mark.parametrize("command", ["teach", "review"])
def test_an_empty_journal_is_explained_and_is_no_error(run, command):
    result = run(command)
    assert result.exit_code == 0 and "`listen`, `kiosk` and `serve` record" in result.stderr


def test_answers_are_listed_and_removed(run):
    run("teach", "Dogs?", "On a lead.", "--also", "Pets?", "--until", "2099-03-05")
    run("teach", "Door code?", "--refuse")
    assert "Pets?\n  On a lead. (until 2099-03-05)" in run("teach", "--list").stdout
    assert "Dogs?" in run("teach", "--remove", "pets").stdout
    (left,) = map(json.loads, run("teach", "--list", "--json").stdout.splitlines())
    assert (left["questions"], left["refuse"]) == (["Door code?"], True)
    with pytest.raises(VoiceragError, match="has passed"):
        run("teach", "Dogs?", "No.", "--until", "2001-03-05")


def test_check_warns_once_the_page_disagrees(run, tmp_path):
    run("teach", "How much is a locker?", "Lockers are $2.")
    assert "taught answer" not in run("check").stdout
    (tmp_path / "pool.md").write_text("# Pool\n\nA locker costs $3.\n")
    assert "pool.md: it disagrees with the taught answer" in run("check").stdout
