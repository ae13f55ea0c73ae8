"""The mutable context for code that resolves a step, which alone can access every empire."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import astuple

from game.campaign.context import BaseCampaign
from game.engine.events import Viewer
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.empire import Empire, Ship
from game.rulesets.wild_empires.state import ForceSummary, State, Step
from game.rulesets.wild_empires.view import SeatView, build_view


@dataclass
class Campaign(BaseCampaign[Empire]):
    """The full state, its star map, and the events that the current command has produced."""

    state: State

    def build_seat_view(self, seat: int) -> SeatView:
        """Return the view of `seat`. It shares its empire with the state, so orders can mutate it."""
        view = build_view(self.starmap, self.state, Viewer((seat,)))
        assert isinstance(view, SeatView)
        return view

    def cancel_standby(self, *seats: int | None) -> None:
        """Resume asking `seats` for orders, after an event that affects them. None is ignored."""
        for seat in seats:
            if seat is not None:
                self.state.empires[seat].standing_by = False

    def record_metric(self, chart_title: str, bar_label: str) -> None:
        """Count one occurrence of `bar_label` in the balance lab's chart `chart_title`."""
        self.state.metric_records.append((self.state.turn, chart_title, bar_label))

    def publish_forces(self, only_hex: HexIndex | None = None) -> None:
        """Rebuild the public force summaries for `only_hex`, or for every sector if it is None."""
        state = self.state
        are_points_public = self.state.options.fleets_seen == "open"
        if only_hex is None:
            state.forces = {}
        else:
            state.forces = {
                hex_index: forces for hex_index, forces in state.forces.items() if hex_index != only_hex
            }
        for empire in state.empires:
            for hex_index, ships in empire.group_ships_by_hex().items():
                if only_hex in (None, hex_index):
                    points = empire.sum_costs(ships) if are_points_public else 0
                    force = ForceSummary(empire.seat, len(ships), points)
                    state.forces.setdefault(hex_index, []).append(force)

    def publish_force_change(
        self, empire: Empire, hex_index: HexIndex, ships: list[Ship], sign: Literal[1, -1] = 1
    ) -> None:
        """Add `ships` to the public summary of `empire` at `hex_index`, or subtract them if `sign` is -1.

        Unlike `publish_forces`, this reveals no ships built or scrapped in secret in the current step.
        """
        state = self.state
        if state.step is Step.SET_UP:
            return
        forces = {force.seat: force for force in state.forces.pop(hex_index, ())}
        _, ship_count, points = astuple(forces.pop(empire.seat, ForceSummary(empire.seat, 0, 0)))
        # A summary has no points if it was published before `fleets_seen` became "open".
        if state.options.fleets_seen == "open" and (points or not ship_count):
            points = max(0, points + sign * empire.sum_costs(ships))
        else:
            points = 0
        ship_count += sign * len(ships)
        if ship_count > 0:
            forces[empire.seat] = ForceSummary(empire.seat, ship_count, points)
        if forces:
            state.forces[hex_index] = [forces[seat] for seat in sorted(forces)]

    def transfer_planet(self, hex_index: HexIndex, seat: int | None, garrison: int) -> None:
        """Give the planet at `hex_index` to `seat` (None for neutral) with `garrison` troops.

        Clear every plan and offer for the planet, and any temporary base that no longer applies.
        """
        state = self.state
        self.cancel_standby(state.owners.pop(hex_index, None), seat)
        if seat is not None:
            state.owners[hex_index] = seat
        state.troops[hex_index] = garrison
        for empire in state.empires:
            for values_by_hex in (empire.garrison_changes, empire.plans, empire.offers, empire.offered):
                values_by_hex.pop(hex_index, None)
            empire.accepts = [accepted_hex for accepted_hex in empire.accepts if accepted_hex != hex_index]
            if empire.base == hex_index or state.owners.get(state.starts[empire.seat][0]) == empire.seat:
                empire.base = None
