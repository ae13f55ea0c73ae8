"""The referee's edit that adds an empire to a campaign in progress."""

from collections import Counter

from game.campaign.edits import BaseAddEmpire
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import planets, setup
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.edits import Edit, require_no_battles
from game.rulesets.wild_empires.empire import Empire, Standing
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import View

STARTING_B_PLANET_COUNT = 2


def list_vacant_planets(view: View) -> list[HexIndex]:
    """Return the neutral planets with no ships in the referee's `view`, except active empires' homes."""
    occupied_hexes = {ship.hex_index for empire in view.empires for ship in empire.ships}
    unavailable_hexes = {*view.owners, *occupied_hexes, *view.active_home_hexes}
    return [hex_index for hex_index in view.classes if hex_index not in unavailable_hexes]


def select_b_planets(view: View, home_hex: HexIndex, max_count: int) -> list[HexIndex]:
    """Return up to `max_count` vacant class B planets, nearest to `home_hex` first."""
    jump_counts = view.sectors.compute_jump_counts([home_hex])
    distances = {
        hex_index: (jump_counts[hex_index], view.starmap.grid.get_distance(home_hex, hex_index))
        for hex_index in list_vacant_planets(view)
        if hex_index != home_hex and hex_index in jump_counts and view.classes[hex_index] == "B"
    }
    return sorted(distances, key=distances.__getitem__)[:max_count]


class AddEmpire(BaseAddEmpire[View, Campaign], Edit, frozen=True):
    """Add a late joiner with `home` as a class A planet, `b_planets`, and a starting fleet for `budget`.

    It plays the current step, unless that is an assaults step.
    """

    b_planets: tuple[HexIndex, ...] = ()

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require_no_battles(view)
        vacant_hexes = list_vacant_planets(view)
        for hex_index in (self.home, *self.b_planets):
            require(hex_index in view.classes, "There is no planet there.")
            require(
                hex_index in vacant_hexes,
                f"A late joiner's planets must be neutral, free of ships and nobody's home, "
                f"and {view.get_hex_name(hex_index)} is not.",
            )
        other_hexes = {hex_index for hex_index in self.b_planets if view.classes[hex_index] == "B"}
        require(
            len(self.b_planets) == len(other_hexes - {self.home}) <= STARTING_B_PLANET_COUNT,
            f"Besides its home, an empire starts with up to {STARTING_B_PLANET_COUNT} different B planets.",
        )

    def create_empire(self, campaign: Campaign) -> None:
        state = campaign.state
        seat = len(state.empires)
        for rival in state.empires:
            rival.name_seat_count = rival.name_seat_count or seat
        state.starts.append([self.home, *self.b_planets])
        state.classes[self.home] = "A"
        empire = setup.create_empire(campaign, self.budget)
        for hex_index in state.starts[seat]:
            garrison = planets.get_garrison_limit(state.classes[hex_index], is_owned=True)
            campaign.transfer_planet(hex_index, seat, garrison)
        empire.history = [Standing(0, 0, 0)] * len(state.empires[0].history)
        if state.step is not Step.ASSAULTS:
            state.pending_seats.append(seat)
        if state.step is not Step.SET_UP:
            empire.reset_ledger()
            campaign.publish_force_change(empire, self.home, empire.ships)
            _initialize_intelligence(campaign, empire)
            campaign.cancel_standby(*range(seat))


def _initialize_intelligence(campaign: Campaign, new_empire: Empire) -> None:
    """Set the estimates that `new_empire` and its rivals have of each other, from public ship counts."""
    options = campaign.state.options
    ship_counts = Counter[int]()
    for forces in campaign.state.forces.values():
        ship_counts.update({force.seat: force.ship_count for force in forces})
    for rival in campaign.active_empires:
        if rival is not new_empire:
            for observer, seat in ((new_empire, rival.seat), (rival, new_empire.seat)):
                observer.intelligence[seat] = setup.estimate_points_per_ship(options, ship_counts[seat])
