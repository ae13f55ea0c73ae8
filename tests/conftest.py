"""Makes every test isolated and deterministic. HEXREACH_SEED selects other random games."""

import os
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from game.desktop.game_screen import ai_runner
from game.desktop.map_view import chunks
from tests.startup import seeding

SEED = os.environ.get("HEXREACH_SEED", "1")

os.environ["SDL_VIDEODRIVER"] = "dummy"
settings.register_profile(
    "deterministic",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("deterministic")


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef):
    """A shared fixture has its own stream, so its value does not depend on which test requests it first."""
    if fixturedef.scope != "function":
        seeding.seed_entropy(f"{SEED} {fixturedef.argname}")


@pytest.fixture(autouse=True)
def isolated_profile(tmp_path, monkeypatch):
    """No test may touch the real user's settings or campaigns."""
    monkeypatch.setenv("HEXREACH_HOME", str(tmp_path / "profile"))


@pytest.fixture(autouse=True)
def seeded_entropy(tmp_path, monkeypatch):
    """Seed this process, and every Python process that the test starts."""
    # A sibling of `tmp_path`, because tests assert on the contents of that directory.
    seed_path = tmp_path.with_suffix(".seed")
    seed_path.write_text(SEED, encoding="utf-8")
    monkeypatch.setenv(seeding.SEED_FILE_VARIABLE, str(seed_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(seeding.__file__).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONHASHSEED", "0")
    seeding.seed_entropy(SEED)


@pytest.fixture(autouse=True)
def deterministic_timing(monkeypatch):
    """The work done in a frame must not depend on the machine's speed or load."""
    # Each reading of the map painter's clock advances it by 1 ms.
    monkeypatch.setattr(chunks, "time", SimpleNamespace(perf_counter=count(step=0.001).__next__))
    # With no timeout, a computer's command finishes in the frame that starts it.
    monkeypatch.setattr(ai_runner, "_WAIT_SECONDS", None)
