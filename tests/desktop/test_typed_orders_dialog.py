"""Dropping a message file on the typed orders dialog, by real input events."""

import pytest


def drop_message(driver, directory, data, menu_label="New campaign"):
    """Start the game named `menu_label`, and drop a file of the bytes `data` on its typed orders dialog."""
    for control in (menu_label, "Start campaign", "Show my empire", "Typed orders…"):
        driver.click_control(control)
    (path := directory / "orders.txt").write_bytes(data)
    driver.drop_file(path)


@pytest.mark.parametrize("menu_label", ["New campaign", "Wild Empires"])
def test_a_quoted_line_is_shown_as_ignored(driver, tmp_path, menu_label):
    message = b"buy 1 Kestrel\n\nOn Monday you wrote:\n> buy 2 Kestrel; buy 1 Kestrel"
    drop_message(driver, tmp_path, message, menu_label)
    assert driver.screen_text.count("Ignored: quoted from an earlier message.") == 2
    assert not driver.scroll_to_control("Give 1 order").error_message
    assert "encoding" not in driver.screen_text


def test_an_assumed_encoding_can_be_changed(driver, tmp_path):
    drop_message(driver, tmp_path, "scuttle Orzeł".encode("cp1250"))
    assert "encoding Western European (Windows-1252) was assumed" in driver.screen_text
    driver.click_control("Choose another encoding…")
    driver.click_control("Central European (Windows-1250)")
    assert "scuttle Orzeł" in driver.screen_text
    assert "Orze³" not in driver.screen_text
