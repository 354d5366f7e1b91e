import os

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


def pytest_configure():
    """Give each worker cores of its own. Models, in child processes too, size their threads so."""
    if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        shares = min(int(os.environ["PYTEST_XDIST_WORKER_COUNT"]), len(cores))
        os.sched_setaffinity(0, cores[int(worker.removeprefix("gw")) % shares :: shares])


def pytest_collection_modifyitems(items):
    """Tests that are allowed extra time go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: item.get_closest_marker("timeout") is None)


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path_factory, monkeypatch):
    """Keep tests away from the developer's own journal and requests."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def mailbox():
    from tests.mail import mail_server

    with mail_server() as mailbox:
        yield mailbox
