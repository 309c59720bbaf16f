import os
import shutil

import pytest
from hypothesis import settings

from optimus.core.errors import ServiceError
from optimus.core.game import Game
from optimus.core.rules import load_game
from optimus.core.tables import game_names
from optimus.worlds.luanti.installation import find_installation, lockstep_library

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_memory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPTIMUS_MEMORY", str(tmp_path_factory.mktemp("default_memory")))
        yield


@pytest.fixture(scope="session")
def luanti_installed():
    """For tests that launch the game. In CI they must run."""
    try:
        find_installation()
        lockstep_library()
    except ServiceError as error:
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
