import json
import logging
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.browser import HOSTILE
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.load import parse_settings
from voicerag.storage.delivery import RequestDeliverer, deliver_due
from voicerag.storage.requests import Request, open_requests
from voicerag.storage.wording import written

VALUES = {"message": "Is my van ready?", "name": "Zoë", "phone": "2125550142"}
REQUEST = Request(
    id="1f0af4b1c2", at="2031-03-05T09:14-05:00", task="message", values=VALUES, conversation="c"
)


@pytest.fixture
def left(tmp_path):
    """Stores a request, and gives the store and a function that tries to deliver it."""

    def left(request=REQUEST, **requests):
        settings = Settings(name="Elm Garage", requests=requests)
        (store := open_requests(tmp_path, settings)).add(request, deliver=True)
        return store, lambda: deliver_due(store, settings.requests, tmp_path)

    return left


@pytest.fixture
def chat():
    """A web hook on loopback, and the JSON that it was sent."""
    posts = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(500 if "broken" in self.path else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", posts
        server.shutdown()


def test_an_email_is_tried_again_until_it_is_taken_and_then_never(left, mailbox):
    store, deliver = left(notify=mailbox.url)
    mailbox.is_refusing = True
    assert (deliver(), store.records()[0]["delivery"]) == (1, "pending")
    mailbox.is_refusing = False
    assert (deliver(), deliver(), store.records()[0]["delivery"]) == (0, 0, "delivered")
    (mail,) = mailbox.messages
    assert (mail["To"], mail["Subject"]) == ("desk@garage.test", "Message (1f0af4b1) - Elm Garage")
    assert mail.get_content().splitlines() == [
        "Message: Is my van ready?",
        "Name: Zoë",
        "Phone: (212) 555-0142",
        "",
        "Left on Wednesday 05 March 2031 at 09:14.",
    ]


@pytest.mark.parametrize("option", ["", "&format=html"])
def test_a_callers_words_stay_text_in_an_email(left, mailbox, option):
    values = {"message": f"{HOSTILE}\r\nBcc: me@else.test\nPhone: 1"}
    request = replace(REQUEST, values=values, confirmed=False, amends="0123456789")
    left(request, notify=mailbox.url + option)[1]()
    (mail,) = mailbox.messages
    text, html = mail.get_body("plain").get_content(), mail.get_body("html")
    assert f"{HOSTILE} Bcc: me@else.test Phone: 1" in " ".join(text.split())
    assert "\nPhone" not in text and "before confirming" in " ".join(text.split())
    assert mail["Subject"].startswith("Correction to 01234567")
    assert "&lt;script&gt;" in html.get_content() if option else html is None


def test_a_callers_words_mention_nobody_in_a_chat_and_a_long_message_is_split(left, chat):
    address, posts = chat
    said = "@channel <!here> [pay](http://else.test) ann@else.test " + "and so on " * 450 + "end"
    left(replace(REQUEST, values={"message": said}), notify=f"mmost://{address}/token")[1]()
    texts = [post["text"] for post in posts]
    assert "@ channel < !here> [pay] (http://else.test) ann@else.test" in "".join(texts)
    assert max(map(len, texts)) <= 4000 and " end" in "".join(texts)


def test_a_destination_that_fails_makes_no_other_get_it_twice(left, mailbox, tmp_path):
    command = [sys.executable, "-S", "-c", "open('up')"]
    _, deliver = left(notify=[mailbox.url], command=command)
    assert (deliver(), deliver()) == (1, 1)
    (tmp_path / "up").touch()
    assert (deliver(), len(mailbox.messages)) == (0, 1)


def test_secrets_are_neither_logged_nor_stored_nor_shown(left, chat, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    store, deliver = left(notify=f"json://desk:hunter2@{chat[0]}/broken/hunter2")
    assert deliver() == 1 and "JSON could not be reached" in caplog.text
    shown = [caplog.text, repr(store.settings), store.path.read_bytes().decode("latin-1")]
    for mistake in ('"nosuch://hunter2"', '{ a = "x://hunter2" }', '[["hunter2"]]', "x://hunter2"):
        with pytest.raises(VoiceragError, match="notify") as error:
            parse_settings(f"[requests]\nnotify = {mistake}", tmp_path / "voicerag.toml")
        shown += [str(error.value), caplog.text]
    assert not any("hunter2" in each for each in shown)


def test_what_waits_with_nowhere_to_go_is_said_and_is_sent_later_unless_done(
    left, mailbox, tmp_path, caplog
):
    left(replace(REQUEST, id="r2"))
    store, _ = left()
    RequestDeliverer(store, store.settings.requests, tmp_path).close()
    assert caplog.text.count("nobody is told of them (2 waiting)") == 1
    store.mark_done(["r2"], is_done=True)
    left(notify=mailbox.url)[1]()
    assert [mail["Subject"] for mail in mailbox.messages] == ["Message (1f0af4b1) - Elm Garage"]


def test_details_are_written_by_their_declared_format():
    formats = {"day": "date", "at": "time", "number": "phone", "phone": "ten digits"}
    parameters = [{"name": n, "question": "Which?", "format": f} for n, f in formats.items()]
    task = {"name": "book", "label": "book an MOT", "examples": ["book"], "parameters": parameters}
    values = {"day": "2031-03-05", "at": "14:30", "number": "01572722577", "phone": "0157272257"}
    assert written("book", values, Settings(country="GB", tasks=[task])) == (
        "Book an MOT",
        [
            ["Day", "Wednesday 5 March 2031"],
            ["At", "2:30 pm"],
            ["Number", "01572 722577"],
            ["Phone", "0157272257"],
        ],
    )
