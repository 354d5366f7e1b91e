from contextlib import ExitStack, closing

import pytest

from tests.browser import chromium
from tests.live.stage import PATIENCE_S
from tests.page.visitor import PROBES, LoudnessDetector, OneQuestionRecogniser, Visitor
from tests.server.harness import TOKEN, Server, garage
from voicerag.operations.operator_routes import operator_routes


@pytest.fixture(scope="package")
def recording(tmp_path_factory):
    return tmp_path_factory.mktemp("microphone") / "question.wav"


@pytest.fixture(scope="package")
def browser(recording):
    with chromium(recording) as browser:
        yield browser


@pytest.fixture
def models():
    return {"recogniser": OneQuestionRecogniser(), "new_detector": LoudnessDetector}


@pytest.fixture
def settings():
    return {}


@pytest.fixture
def serve(tmp_path, monkeypatch, models, settings):
    with ExitStack() as stack:
        engine = stack.enter_context(
            garage(tmp_path, monkeypatch, settings, deliver=True, **models)
        )
        routes = operator_routes(engine)
        yield lambda **options: stack.enter_context(Server(engine, routes, **options))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def page(browser, serve):
    """Fails a test in which a script threw, or the page broke its own security policy."""
    faults = []
    # Every frame of an animation would be drawn by the processor.
    context = browser.new_context(permissions=["microphone"], reduced_motion="reduce")
    with closing(context):
        context.set_default_timeout(PATIENCE_S * 1000)
        context.add_init_script(PROBES)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture
def visitor(page, server):
    page.goto(server.url)
    return Visitor(page)


@pytest.fixture
def desk(page, server):
    """Signs in on the operator's page, and opens the view of that title."""

    def open_view(title="Inbox"):
        page.goto(f"{server.url}/operator.html#token={TOKEN}")
        page.get_by_role("navigation").get_by_role("link", name=title).click()
        return page

    return open_view
