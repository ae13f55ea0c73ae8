import gc
import webbrowser

import pytest

from tests.desktop.driver import Driver


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """Yield a `Driver` at the main menu, with a temporary profile and a stubbed web browser."""
    monkeypatch.setattr(webbrowser, "open", lambda address: True)
    driver = Driver(tmp_path / "profile")
    yield driver
    if driver.app.projector:
        driver.app.projector.window.destroy()
    gc.unfreeze()
