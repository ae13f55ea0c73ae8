"""The state that a viewer may see. Screens, reports and order validation receive only these fields."""

from collections.abc import Mapping
from dataclasses import dataclass

from game.battle.sheet import BattleView
from game.battle.state import Battle
from game.campaign.views import BaseSeatView, BaseView, select_base_fields
from game.engine.events import Viewer
from game.maps.hexes import HexIndex
from game.maps.sectors import Sectors
from game.maps.starmap import Starmap
from game.rulesets.wild_empires import planets
from game.rulesets.wild_empires.empire import Empire, Standing
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.sheet import SectorBattleSheet, build_combatant, list_fighting_ships
from game.rulesets.wild_empires.state import PHASES_PER_TURN, BattleRecord, ForceSummary, Front, State, Step


@dataclass
class View(BaseView[Empire], BattleView):
    """The public state, plus the empires and battles that the viewer may see in full."""

    options: Options
    phase: int
    step: Step
    starts: list[list[HexIndex]]
    classes: dict[HexIndex, str]
    owners: dict[HexIndex, int]
    troops: dict[HexIndex, int]
    forces: dict[HexIndex, list[ForceSummary]]
    fronts: list[Front]
    bombarded: list[HexIndex]
    invaded: list[HexIndex]
    displaced_forces: list[tuple[HexIndex, int]]
    battles: list[SectorBattleSheet]
    boards: dict[HexIndex, Battle]
    history: list[list[Standing]]
    # Empty except in the referee's view.
    metric_records: list[tuple[int, str, str]]
    recent_battles: list[BattleRecord]

    @property
    def sectors(self) -> Sectors:
        return self.starmap.sectors

    @property
    def planets_to_win(self) -> int:
        """The smallest majority of the map's planets."""
        return len(self.classes) // 2 + 1

    @property
    def absolute_phase(self) -> int:
        """A phase number that increases by one with each phase of the campaign."""
        return self.turn * PHASES_PER_TURN + self.phase

    @property
    def unresolved_battles(self) -> dict[HexIndex, tuple[int, ...]]:
        return {front.hex_index: front.fighting_seats for front in self.fronts if front.fighting_seats}

    @property
    def active_home_hexes(self) -> set[HexIndex]:
        """The home planets of the empires that are not eliminated, whoever owns them now."""
        return {hexes[0] for seat, hexes in enumerate(self.starts) if seat not in self.eliminated_seats}

    def list_planets(self, seat: int) -> list[HexIndex]:
        """Return the sectors whose planets `seat` owns."""
        return [hex_index for hex_index, owner in self.owners.items() if owner == seat]

    def compute_income(self, seat: int) -> int:
        """Return the points that `seat` receives per turn, including the stipend."""
        planet_hexes = self.list_planets(seat)
        return self.options.stipend + sum(
            planets.PLANET_CLASSES[self.classes[hex_index]].income for hex_index in planet_hexes
        )

    def get_garrison(self, hex_index: HexIndex) -> int:
        """Return the troops at `hex_index`, including unpublished changes that the viewer may see."""
        return self.troops[hex_index] + sum(
            empire.garrison_changes.get(hex_index, 0) for empire in self.empires
        )

    def get_garrison_limit(self, hex_index: HexIndex) -> int:
        """Return the maximum troop count of the planet at `hex_index` under its current owner."""
        return planets.get_garrison_limit(self.classes[hex_index], hex_index in self.owners)

    def get_terrain(self, hex_index: HexIndex) -> str:
        """Return the terrain of `hex_index`, or "" if it has none or the `terrain` option is off."""
        return self.sectors.terrain_by_sector.get(hex_index, "") if self.options.terrain else ""

    def build_seat_view(self, empire: Empire) -> SeatView:
        """Return a view restricted to `empire`, which must be one of `self.empires`."""
        return self.copy_as(SeatView, empires=[empire])


class SeatView(View, BaseSeatView[Empire]):
    """One player's view. Orders are validated against it and mutate only `own_empire`."""

    def is_own_planet(self, hex_index: HexIndex) -> bool:
        """Return whether the viewer owns a planet at `hex_index`."""
        return self.owners.get(hex_index) == self.own_empire.seat

    def list_rival_forces(self, hex_index: HexIndex) -> list[ForceSummary]:
        """Return the public summaries of other empires' forces at `hex_index`."""
        return [force for force in self.forces.get(hex_index, ()) if force.seat != self.own_empire.seat]

    def estimate_points(self, force: ForceSummary) -> int:
        """Return the points of `force` if they are public, or an estimate from the viewer's intelligence."""
        return force.points or force.ship_count * self.own_empire.intelligence.get(force.seat, 0)


def list_retreat_destinations(
    sectors: Sectors, owners: Mapping[HexIndex, int], seat: int, hex_index: HexIndex
) -> list[HexIndex]:
    """Return the sectors adjacent to `hex_index` that are neutral or owned by `seat`.

    No planet changes owner between the start of a phase and its retreats, so the current `owners` apply.
    """
    return [neighbor for neighbor in sectors.adjacency[hex_index] if owners.get(neighbor, seat) == seat]


def build_sheet(starmap: Starmap, state: State, front: Front) -> SectorBattleSheet:
    """Return the battle sheet for the seats that still have to fight at `front`."""
    ships_by_seat = {
        seat: list_fighting_ships(state.empires[seat], front.hex_index) for seat in front.fighting_seats
    }
    arrivals = sorted((min(ship.arrived for ship in ships), seat) for seat, ships in ships_by_seat.items())
    first_arrival = arrivals[0][1] if arrivals[0][0] < arrivals[1][0] else None
    owner = state.owners.get(front.hex_index)
    incumbent = owner if owner in ships_by_seat else first_arrival
    default_holder = front.held_by if front.last_stand else incumbent
    seats_without_retreat = tuple(
        seat
        for seat in ships_by_seat
        if not list_retreat_destinations(starmap.sectors, state.owners, seat, front.hex_index)
    )
    ships = [
        build_combatant(state.empires[seat], ship, seat not in seats_without_retreat)
        for seat, seat_ships in ships_by_seat.items()
        for ship in seat_ships
    ]
    terrain = starmap.sectors.terrain_by_sector.get(front.hex_index, "") if state.options.terrain else ""
    return SectorBattleSheet(
        front.hex_index,
        front.fighting_seats,
        ships,
        False,
        terrain,
        default_holder,
        seats_without_retreat,
        front.last_stand,
    )


def build_view(starmap: Starmap, state: State, viewer: Viewer) -> View:
    """Return what `viewer` may see of `state`: a `SeatView` if `viewer` has a single seat."""
    fronts = [
        front
        for front in state.fronts
        if front.fighting_seats and viewer.is_in_audience(front.fighting_seats)
    ]
    view_type = View if viewer.seat is None else SeatView
    return view_type(
        **select_base_fields(starmap, state, viewer),
        phase=state.phase,
        step=state.step,
        starts=state.starts,
        classes=state.classes,
        owners=state.owners,
        troops=state.troops,
        forces=state.forces,
        fronts=state.fronts,
        bombarded=state.bombarded,
        invaded=state.invaded,
        displaced_forces=state.displaced_forces,
        battles=[build_sheet(starmap, state, front) for front in fronts],
        boards={
            front.hex_index: state.boards[front.hex_index]
            for front in fronts
            if front.hex_index in state.boards
        },
        history=[empire.history for empire in state.empires] if state.outcome else [],
        metric_records=state.metric_records if viewer.referee else [],
        recent_battles=state.recent_battles if viewer.referee else [],
    )
