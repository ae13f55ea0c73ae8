"""HTML printouts and the `report` command."""

from html.parser import HTMLParser

import pytest

from game.cli import main
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.reports.html import render_printout
from game.rulesets.derek.contacts import Declare
from game.rulesets.derek.empire import Declaration
from game.rulesets.derek.fleets import RenameFleet
from game.rulesets.derek.ship_edits import SetCondition
from game.rulesets.derek.ships import RenameShip
from tests.desktop.corridor import (
    HEX_BY_NAME,
    advance_to_phase,
    create_contact_at_divide,
    create_match,
    finish_phase,
)
from tests.desktop.secret_orders import submit_secret_orders

MARKUP_NAME = "<b>Sol</b> & 天津"


class ParsedPage(HTMLParser):
    """The non-blank text nodes and the attribute names in `html`."""

    def __init__(self, html):
        super().__init__()
        self.texts = []
        self.attribute_names = set()
        self.feed(html)

    def handle_data(self, data):
        if text := data.strip():
            self.texts.append(text)

    def handle_starttag(self, tag, attributes):
        self.attribute_names |= {name for name, _ in attributes}


@pytest.fixture
def battle_match(tmp_path):
    """Return a match with a pending battle at Divide, and markup in its names and news."""
    match = advance_to_phase(
        create_match(tmp_path, seat_names=[MARKUP_NAME, "Antares Clans", "Veil Concord"]), 1, "movement"
    )
    fleet = match.get_view(Viewer((0,))).own_empire.fleets[0]
    match.submit_command(Viewer((0,)), RenameFleet(fleet.id, f"{MARKUP_NAME} Fleet"))
    match.submit_command(Viewer((0,)), RenameShip(fleet.ships[0].id, f"{MARKUP_NAME} II"))
    match.submit_command(REFEREE, SetCondition(fleet.ships[0].id, 32, 0, ()))
    match.post_news(f"{MARKUP_NAME} {{{{ 7 * 7 }}}}")
    create_contact_at_divide(match)
    for seat in (0, 1):
        match.submit_command(Viewer((seat,)), Declare(HEX_BY_NAME["Divide"], Declaration.ENGAGE))
    finish_phase(match)
    match.post_news(f"{MARKUP_NAME} {{{{ 7 * 7 }}}}")
    return match


@pytest.mark.parametrize("viewer", [Viewer((0,)), PUBLIC])
@pytest.mark.parametrize("fleets_seen", ["markers", "hidden"])
def test_a_rivals_secrets_change_no_byte(tmp_path, viewer, fleets_seen):
    idle_match = advance_to_phase(create_match(tmp_path, "idle", fleets_seen=fleets_seen), 2, "movement")
    busy_match = submit_secret_orders(create_match(tmp_path, "busy", fleets_seen=fleets_seen))
    for kind in ("turn", "rules"):
        assert render_printout(idle_match, viewer, kind) == render_printout(busy_match, viewer, kind)
    assert "Hammer" in render_printout(busy_match, Viewer((1,)), "turn")
    assert "Hammer" in render_printout(busy_match, REFEREE, "turn")


def test_names_appear_verbatim_and_the_page_is_self_contained(battle_match):
    page = ParsedPage(render_printout(battle_match, Viewer((0,)), "turn"))
    assert {
        MARKUP_NAME,
        f"{MARKUP_NAME} Fleet",
        f"{MARKUP_NAME} II",
        f"Orders of {MARKUP_NAME}",
        "Ledger",
        "32 of 39",
    } <= set(page.texts)
    assert f"From the referee: {MARKUP_NAME} {{{{ 7 * 7 }}}}" in page.texts
    assert not page.attribute_names & {"src", "href"}
    assert MARKUP_NAME in ParsedPage(render_printout(battle_match, PUBLIC, "turn")).texts


def test_a_battle_sheet_has_both_sides_with_carried_damage_crossed_out(battle_match):
    html = render_printout(battle_match, Viewer((1,)), "battles")
    ships = battle_match.get_view(REFEREE).battles[0].ships
    assert (html.count("<i>"), html.count("<i>×")) == (sum(ship.design.hull for ship in ships), 7)
    texts = ParsedPage(html).texts
    assert {
        "ECM",
        "standard sensors",
        "4 MT missiles, 3 salvos",
        "No modifier to strike to Antares Clans.",
    } <= set(texts)


@pytest.mark.parametrize("viewer", ["3", "public"])
def test_a_non_combatant_gets_no_battle_sheet(battle_match, tmp_path, capsys, viewer):
    command = ["report", str(battle_match.file.path), "--as", viewer, "--kind", "battles"]
    assert main([*command, str(tmp_path / "o.html")]) == 2
    assert "only turn and rules" in capsys.readouterr().err
    assert not (tmp_path / "o.html").exists()


def test_the_command_rejects_an_existing_or_non_html_output_path(battle_match, tmp_path):
    command = ["report", str(battle_match.file.path), "--as", "gm"]
    assert [main([*command, str(tmp_path / name)]) for name in ("a.html", "a.html", "a.pdf")] == [0, 2, 2]
    assert "Referee's report" in ParsedPage((tmp_path / "a.html").read_text(encoding="utf-8")).texts


def test_a_skirmish_has_a_record_sheet(tmp_path):
    path = str(tmp_path / "fight.hexreach")
    output_path = tmp_path / "fight.html"
    command = ["simulate", "--rules", "skirmish", "--seats", f"{MARKUP_NAME}=hard,easy"]
    assert main([*command, "--save", path, "--seed", "1"]) == 0
    assert main(["report", path, "--as", "1", str(output_path)]) == 0
    assert {MARKUP_NAME, "Track"} <= set(ParsedPage(output_path.read_text(encoding="utf-8")).texts)
