import os
import resource
import shutil
import signal
from contextlib import contextmanager

import pytest
from hypothesis import settings

from optimus.backbones.backbone import Reply
from optimus.core.errors import ServiceError
from optimus.core.game import Game
from optimus.core.rules import load_game
from optimus.core.tables import game_names
from optimus.worlds.luanti.installation import find_installation, lockstep_library
from optimus.worlds.minedojo.installation import import_minedojo

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C, and so would its children


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPTIMUS_MEMORY", str(tmp_path_factory.mktemp("default_memory")))
        patch.setenv("OPTIMUS_WEIGHTS", str(tmp_path_factory.mktemp("calibrated")))
        yield


@pytest.fixture(scope="session")
def luanti_installed():
    """For tests that launch the game. In CI they must run."""
    try:
        find_installation()
        lockstep_library()
    except ServiceError as error:
        _do_without(error)


@pytest.fixture(scope="session")
def minedojo_installed():
    """For tests that go through the package. In CI they must run."""
    try:
        import_minedojo()
    except ServiceError as error:
        _do_without(error)


def _do_without(error):
    (pytest.fail if os.getenv("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def chromium() -> str:
    """Its path, for tests in a browser. In CI they must run."""
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.getenv("CI") else pytest.skip)(
            "Chromium is not on the PATH. On Debian: apt install chromium"
        )
    return path


@pytest.fixture(scope="session")
def game() -> Game:
    return load_game()


@pytest.fixture(scope="session", params=game_names())
def any_game(request: pytest.FixtureRequest) -> Game:
    return load_game(request.param)


class Scripted:
    """A backbone that says its lines in turn, and the last one from then on."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.requests = replies, []

    def answer(self, request):
        reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
        self.requests.append(request)
        return reply if isinstance(reply, Reply) else Reply(reply.replace("; ", "\n"))


@pytest.fixture(scope="session")
def scripted():
    return Scripted


@pytest.fixture
def disk_full_at():
    """Within it, no file grows past so many bytes."""

    @contextmanager
    def limited(size):
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    return limited
