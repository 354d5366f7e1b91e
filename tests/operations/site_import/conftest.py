import pytest

from tests.site import page, serving
from voicerag.operations.site_import.importing import import_site
from voicerag.operations.site_import.limits import Limits


@pytest.fixture(autouse=True)
def no_certificates(monkeypatch, tmp_path):
    """These sites use plain HTTP, and each import would otherwise parse every root certificate."""
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr("voicerag.operations.site_import.fetching._PAUSES_S", (0, 0))
    pages = {
        "/": page("Home", "We teach swimming.", "/fees", "/hours/", "pool/rules.html"),
        "/fees": page("Fees", "A swim costs $4."),
        "/hours/": page("Hours", "We open at 9 a.m."),
        "/pool/rules.html": page("Rules", "Do not dive."),
    }
    with serving(pages) as site:
        yield site


@pytest.fixture
def kb(tmp_path):
    return tmp_path / "kb"


@pytest.fixture
def run(site, kb):
    return lambda path="", **limits: import_site(
        site.url + path, kb, Limits(**limits), use_browser=False
    )


@pytest.fixture
def saved(kb):
    """The bytes of every visible file, by its path in the folder."""
    return lambda: {
        path.relative_to(kb).as_posix(): path.read_bytes()
        for path in kb.rglob("[!.]*")
        if path.is_file()
    }
