"""Where printouts are written, and how they are opened."""

import sys
import webbrowser
from pathlib import Path

import platformdirs
import pytest

from game.desktop.printouts import save_and_open_printout
from game.storage.printouts import write_printout
from game.storage.profile import Profile
from tests.desktop.corridor import create_match, open_player_screen

FAILURE_TEXT = "No program could be started to show it."


@pytest.fixture
def home_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Documents")
    monkeypatch.delenv("HEXREACH_HOME")
    return tmp_path


@pytest.mark.parametrize(
    ("profile_directory", "expected_directory"),
    [
        (".local/share/hexreach", "Documents/Hexreach"),
        ("AppData/Local/hexreach", "AppData/Local/hexreach/printouts"),
    ],
)
def test_printouts_are_not_in_a_hidden_directory(home_directory, profile_directory, expected_directory):
    path = write_printout(Profile(home_directory / profile_directory), "Turn report", ".html", b"page")
    assert (path.parent, path.read_bytes()) == (home_directory / expected_directory, b"page")


def test_hexreach_home_holds_printouts_even_if_hidden(home_directory, monkeypatch):
    monkeypatch.setenv("HEXREACH_HOME", str(home_directory / ".hexreach"))
    path = write_printout(Profile(), "Turn report", ".html", b"page")
    assert path.parent == home_directory / ".hexreach" / "printouts"
    assert not (home_directory / "Documents").exists()


def test_the_profile_is_the_fallback_for_an_unwritable_documents_directory(home_directory):
    (home_directory / "Documents").write_text("a file, not a directory")
    path = write_printout(Profile(home_directory / ".hexreach"), "Turn report", ".html", b"page")
    assert path.parent == home_directory / ".hexreach" / "printouts"


@pytest.mark.parametrize(("platform", "format_address"), [("win32", str), ("linux", Path.as_uri)])
def test_a_non_ascii_path_is_passed_in_the_form_that_the_platform_opens(
    tmp_path, monkeypatch, platform, format_address
):
    addresses = []
    profile = Profile(tmp_path / "Łukasz")
    with monkeypatch.context() as patch:
        patch.setattr(webbrowser, "open", addresses.append)
        patch.setattr(sys, "platform", platform)
        printout = save_and_open_printout(profile, "Война", ".html", b"page")
    assert addresses == [format_address(printout.path)]


def raise_browser_error(address):
    raise webbrowser.Error("could not locate runnable browser")


@pytest.mark.parametrize("open_address", [lambda address: False, raise_browser_error])
def test_a_failure_to_open_is_reported_with_the_path(driver, tmp_path, monkeypatch, open_address):
    open_player_screen(driver, create_match(tmp_path))
    for control in ("Menu", "Printouts", "House rules"):
        driver.click_control(control)
    assert "Saved as" in driver.screen_text
    assert FAILURE_TEXT not in driver.screen_text
    monkeypatch.setattr(webbrowser, "open", open_address)
    driver.click_control("House rules")
    assert FAILURE_TEXT in driver.screen_text
    driver.click_control("Close")
    driver.app.scene.open_printout("rules")
    driver.run_until_idle()
    newest_path = max((driver.app.profile.directory / "printouts").iterdir())
    assert FAILURE_TEXT in driver.screen_text
    assert f"Saved as {newest_path}" in driver.screen_text
