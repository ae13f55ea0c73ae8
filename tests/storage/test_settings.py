"""A fault in `settings.json` loses nothing else."""

import json
import os

import pytest

from game.engine.seats import Seat
from game.storage.profile import Profile


@pytest.fixture
def profile(tmp_path):
    profile = Profile(tmp_path)
    profile.settings.animations = False
    profile.settings.seats = {"derek": [Seat("Veil", "hard")]}
    profile.add_recent_campaign(tmp_path / "war.hexreach")
    return profile


@pytest.mark.parametrize(
    "bad_values",
    [{"rivals": 99}, {"level": "brutal"}, {"window": [0, "x"]}, {"scale_per_cent": None}, {"folder": "\0"}],
)
def test_a_bad_value_resets_only_itself(profile, tmp_path, bad_values):
    path = tmp_path / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | bad_values))
    assert Profile(tmp_path).settings == profile.settings


def test_a_bad_path_or_set_up_leaves_the_others(profile, tmp_path):
    path = tmp_path / "settings.json"
    values = json.loads(path.read_text())
    values["recent"].insert(0, 7)
    values["seats"]["conquest"] = [{"kind": "easy"}]
    path.write_text(json.dumps(values))
    assert Profile(tmp_path).settings == profile.settings


@pytest.mark.parametrize("body", [b"", b'{"animations": flase}', b"[]", bytes(200)])
def test_a_file_that_is_not_json_is_read_from_its_backup(profile, tmp_path, body):
    (tmp_path / "settings.json").write_bytes(body)
    assert Profile(tmp_path).settings == profile.settings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_text_editor_is_read(tmp_path, encoding):
    (tmp_path / "settings.json").write_text('{"rivals": 4}', encoding=encoding)
    assert Profile(tmp_path).settings.rivals == 4


def test_a_full_disk_leaves_the_file_and_the_next_save_catches_up(profile, tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(28, "No space left on device")

    expected_body = (tmp_path / "settings.json").read_bytes()
    profile.settings.rivals = 4
    with monkeypatch.context() as full_disk:
        full_disk.setattr(os, "fsync", raise_disk_full)
        profile.save_settings()
    assert (tmp_path / "settings.json").read_bytes() == expected_body
    profile.save_settings()
    assert Profile(tmp_path).settings.rivals == 4


def test_two_windows_keep_both_sets_of_changes(profile, tmp_path):
    other = Profile(tmp_path)
    other.settings.rivals = 5
    other.settings.seats["conquest"] = [Seat("Jade", "easy")]
    other.add_recent_campaign(tmp_path / "second.hexreach")
    profile.settings.seats["derek"] = [Seat("Sol", "human")]
    profile.save_settings()
    settings = Profile(tmp_path).settings
    assert settings.rivals == 5
    assert settings.seats == {"derek": [Seat("Sol", "human")], "conquest": [Seat("Jade", "easy")]}
    assert settings.recent == [str(tmp_path / "second.hexreach"), str(tmp_path / "war.hexreach")]
    profile.add_recent_campaign(tmp_path / "war.hexreach")
    assert Profile(tmp_path).settings.recent == settings.recent[::-1]


def test_a_key_from_a_newer_release_is_kept(tmp_path):
    (tmp_path / "settings.json").write_text('{"volume": 3}')
    Profile(tmp_path).add_recent_campaign(tmp_path / "war.hexreach")
    assert json.loads((tmp_path / "settings.json").read_text())["volume"] == 3
