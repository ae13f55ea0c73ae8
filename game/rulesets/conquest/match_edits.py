"""Referee edits to the match itself: its players, its house rules, absent players, and its end."""

from msgspec.structs import replace

from game.campaign.edits import (
    BaseAddEmpire,
    BaseRetire,
    BaseSetOptions,
    BaseSetPlayer,
    announce_absent_seats,
    require_pending_seats,
)
from game.engine.options import validate_option_changes
from game.errors import require
from game.maps.hexes import HexIndex
from game.maps.star_field import list_entry_hexes
from game.rulesets.conquest import colonies, production, research, score, setup
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.edits import Edit, PositionEdit
from game.rulesets.conquest.options import Options
from game.rulesets.conquest.state import Standing, Step
from game.rulesets.conquest.view import SeatView, View

MAX_BUDGET = 1000
NO_CORNER_MESSAGE = "No corner is free. Retire an empire first."


def find_free_corners(view: View) -> dict[HexIndex, str]:
    """Return the names of the corners with neither an active empire's entry nor a colony, by hex."""
    all_colonies = [*view.locals, *(colony for empire in view.empires for colony in empire.colonies)]
    occupied_hexes = {*view.active_entries.values(), *(colony.hex_index for colony in all_colonies)}
    corner_hexes = list_entry_hexes(view.starmap.grid, len(setup.CORNER_NAMES))
    return {
        hex_index: name
        for hex_index, name in zip(corner_hexes, setup.CORNER_NAMES, strict=True)
        if hex_index not in occupied_hexes
    }


def _spend_starting_points(campaign: Campaign, view: SeatView) -> None:
    """Execute the entry's default orders, then spend the rest on research and on basic warships."""
    parts, entry_colony = view.parts, view.own_empire.colonies[0]
    research.spend_remaining_points(campaign, view)
    kind = next(iter(parts.select_warships(parts.starting_units)))
    if extra_count := production.compute_unspent_points(view) // parts.units[kind].price:
        entry_colony.orders[kind] = entry_colony.orders.get(kind, 0) + extra_count
    production.complete_production(campaign, view)


class AddEmpire(BaseAddEmpire[View, Campaign], PositionEdit, frozen=True):
    """Add a late joiner at the free corner `home`, with the starting units and `budget` IP. It moves last.

    In a production turn its player spends the IP; otherwise the governors spend them at once.
    """

    def validate_command(self, view: View) -> None:
        free_corners = find_free_corners(view)
        require(free_corners, NO_CORNER_MESSAGE)
        require(self.home in free_corners, "A late joiner enters at a free corner.")
        require(0 <= self.budget <= MAX_BUDGET, f"The budget must be from 0 to {MAX_BUDGET:,}.")
        super().validate_command(view)

    def create_empire(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = setup.create_empire(campaign, self.home, self.budget)
        for standings in state.history:
            standings.append(Standing(0, 0, 0))
        view = campaign.build_seat_view(empire.seat)
        setup.fill_default_orders(view)
        if state.step is Step.PRODUCTION:
            state.pending_seats.append(empire.seat)
        else:
            _spend_starting_points(campaign, view)


class Retire(BaseRetire[View, Campaign], PositionEdit, frozen=True):
    """Eliminate `seat`, and remove its ships and colonies.

    Colonies that it occupies revert to their founders, and those occupied from it stay with their holders.
    """

    def remove_assets(self, campaign: Campaign) -> None:
        retired_empire = campaign.get_empire(self.seat)
        retired_empire.fleets = []
        retired_empire.colonies = [
            colony for colony in retired_empire.colonies if colony.founder != self.seat
        ]
        retired_empire.research_spent = 0
        for colony in retired_empire.colonies:
            colony.output = 0
            colony.orders = {}
        for empire in campaign.active_empires:
            empire.needs_prompt = True
            empire.sightings = {
                site: sighting for site, sighting in empire.sightings.items() if sighting.seat != self.seat
            }
            for colony in empire.colonies:
                if colony.founder == self.seat:
                    colony.founder = empire.seat
        # With no warships left, its remaining colonies revert, and its sieges end.
        colonies.update_colony_control(campaign)


class SetPlayer(BaseSetPlayer[View, Campaign], Edit, frozen=True):
    """Assign `seat` to a human or to a computer player of `kind`."""


class Advance(Edit, frozen=True):
    """Finish this step for the absent `seats`, keeping the orders already given."""

    seats: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        require_pending_seats(view, self.seats)

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        announce_absent_seats(campaign, self.seats, "this step")
        state.pending_seats = [seat for seat in state.pending_seats if seat not in self.seats]


class SetOptions(BaseSetOptions[View, Campaign, Options], Edit, frozen=True):
    """Replace the options. Only some of them can change after the game has begun."""

    def validate_command(self, view: View) -> None:
        min_turn_limit = view.turn + 1 if view.step is Step.PRODUCTION else view.turn
        validate_option_changes(view.options, self.options, min_turn_limit)
        changeable_keys = "referee", "turn_limit", "return_fire", "yard_focus"
        require(
            replace(view.options, **{key: getattr(self.options, key) for key in changeable_keys})
            == self.options,
            "Once a game has begun, only the referee, the turns, return fire and yard focus can be changed.",
        )


class EndCampaign(Edit, frozen=True):
    """End the game now, with the current scores."""

    def apply_command(self, campaign: Campaign) -> None:
        score.record_standings(campaign)
        score.end_game(campaign, "as the referee ends the game")
