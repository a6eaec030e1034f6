import os

import pytest
from hypothesis import settings

from tests.lab import MissingPartError, room, systemd
from tests.lab.daemon import Helen
from tests.lab.hosts import Hosts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")


def _skip_for_a_missing_part():
    try:
        return (yield)
    except MissingPartError as missing:
        if os.environ.get("HELEN_NO_SKIPS"):
            raise
        pytest.skip(str(missing))


pytest_runtest_setup = pytest.hookimpl(wrapper=True)(_skip_for_a_missing_part)
pytest_runtest_call = pytest_runtest_setup


@pytest.fixture(scope="session")
def _user_manager():
    with systemd.user_manager() as manager:
        yield manager


@pytest.fixture
def manager(_user_manager):
    yield _user_manager
    _user_manager.clear()


@pytest.fixture
def hosts(tmp_path, manager):
    with Hosts(tmp_path / "ssh", manager.environment) as started:
        yield started


@pytest.fixture
def pulse():
    with room.room() as started:
        yield started


@pytest.fixture
def helen(request, tmp_path):
    """Sees whichever of `manager`, `hosts` and `pulse` the test asks for."""
    asked = [name for name in ("manager", "hosts", "pulse") if name in request.fixturenames]
    parts = [request.getfixturevalue(name).environment for name in asked]
    instance = Helen(tmp_path, *parts)
    yield instance
    instance.stop()
