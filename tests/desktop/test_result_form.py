"""Moving between ships in the tabletop result form."""

from types import SimpleNamespace

import pygame
import pytest

from game.battle.result import Combatant, Fate
from game.battle.sheet import BattleSheet
from game.desktop.game_screen.spectator_host import SpectatorHost
from game.desktop.panels.battle.draft import ResultDraft
from game.desktop.panels.battle.result import ResultDialog
from game.engine.events import PUBLIC
from game.engine.ruleset import MatchStatus
from game.ships.designs import Consumable, Design

SHIP_COUNT = 18


class SheetWithLongNotes(BattleSheet, frozen=True):
    def list_side_notes(self, names, seat):
        return ["A note that separates the sides by more than the painted margin. " * 20]


@pytest.fixture
def draft(driver):
    """Open a form with three sides, repeated ship names, and 0, 1, 2 or 7 consumables per ship."""
    ships = []
    for index in range(SHIP_COUNT):
        consumables = tuple(
            Consumable(f"Store {store_index}", 2, 1) for store_index in range((1, 0, 7, 2)[index % 4])
        )
        design = Design(name="Cruiser", mass=20, cost=60, hull=10, consumables=consumables)
        ships.append(
            Combatant(index, f"Ship {index % 6}", index // 6, design, 10, (2,) * len(consumables), True)
        )
    sheet = SheetWithLongNotes(0, (0, 1, 2), ships)
    view = SimpleNamespace(names=["Red", "Blue", "Green"], get_hex_name=lambda hex_index: "Divide")
    host = SpectatorHost(PUBLIC, MatchStatus(1, "resolution", 2, ((),)))
    draft = ResultDraft(host, sheet)
    driver.app.open_dialog(ResultDialog(host, view, sheet, draft, lambda results: None))
    driver.run_until_idle()
    return draft


def destroy_focused_ship(driver, draft):
    """Press X, restore the ship with S, and return the ids that X destroyed."""
    driver.type_text("x")
    ship_ids = [ship_id for ship_id, result in draft.results.items() if result.fate is Fate.DESTROYED]
    driver.type_text("s")
    return ship_ids


@pytest.mark.parametrize("from_spent_field", [False, True])
def test_up_and_down_go_to_the_adjacent_ship_and_stop_at_the_ends(driver, draft, from_spent_field):
    index = 0
    for key, offset in [(pygame.K_DOWN, 1)] * SHIP_COUNT + [(pygame.K_UP, -1)] * SHIP_COUNT:
        if from_spent_field:
            for _ in draft.results[index].spent:
                driver.press_key(pygame.K_TAB)
        driver.press_key(key)
        index = max(0, min(SHIP_COUNT - 1, index + offset))
        focused_region = driver.app.input.focused_region
        assert focused_region.pixel_rect == driver.app.ui.to_pixel_rect(focused_region.rect)
        assert destroy_focused_ship(driver, draft) == [index]


def test_focus_stays_on_its_ship_while_scrolled_out_of_view(driver, draft):
    driver.scroll_wheel(driver.app.ui.rect.center, -99)
    assert destroy_focused_ship(driver, draft) == [0]
    assert driver.app.input.focused_region.pixel_rect


def test_fate_keys_follow_the_layout_and_ignore_ctrl(driver, draft):
    driver.press_recorded_key(ord("ч"), pygame.KSCAN_X, pygame.KMOD_LCTRL, "ч")
    assert draft.results[0].fate is Fate.STAYED
    driver.press_recorded_key(ord("ч"), pygame.KSCAN_X, 0, "ч")
    driver.press_recorded_key(ord("в"), pygame.KSCAN_D, pygame.KMOD_LSHIFT, "В")
    expected_fates = [Fate.DESTROYED, *[Fate.DISENGAGED] * 5, *[Fate.STAYED] * 12]
    assert [result.fate for result in draft.results.values()] == expected_fates
