import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path_factory, monkeypatch):
    """Keep tests away from the developer's own journal and requests."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def mailbox():
    from tests.mail import mail_server

    with mail_server() as mailbox:
        yield mailbox
