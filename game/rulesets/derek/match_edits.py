"""Referee edits to the match itself: its players, its house rules, absent players, and its end."""

from game.campaign.edits import (
    BaseAddEmpire,
    BaseRetire,
    BaseSetOptions,
    BaseSetPlayer,
    announce_absent_seats,
    require_pending_seats,
)
from game.errors import require
from game.rulesets.derek import control, setup, sightings
from game.rulesets.derek.battles import DerekBattleAdapter
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.catalog import build_common_catalog
from game.rulesets.derek.edits import Edit, require_no_pending_contact, require_system
from game.rulesets.derek.empire import Standing
from game.rulesets.derek.options import Options
from game.rulesets.derek.order_execution import execute_orders, get_default_order
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import HOME_YIELD, View


class AddEmpire(BaseAddEmpire[View, Campaign], Edit, frozen=True):
    """Add a late joiner with a `home` and a starting fleet for `budget`. It plays from the next phase."""

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require_system(view, self.home)
        occupied_hexes = {
            location.hex_index for empire in view.empires for location in empire.iter_ship_locations()
        }
        is_vacant = self.home not in view.owners and self.home not in occupied_hexes
        require(
            is_vacant, f"A new home must be unclaimed and empty, and {view.get_hex_name(self.home)} is not."
        )
        require(not view.die_requests, "Type in the dice first.")

    def create_empire(self, campaign: Campaign) -> None:
        state = campaign.state
        state.guided = False
        for yields in (state.yields, *(empire.yields for empire in state.empires)):
            yields[self.home] = HOME_YIELD
        empire = setup.create_empire(campaign, self.home, self.budget)
        empire.yields |= {home: state.yields[home] for home in state.homes}
        empire.history = [Standing(0, 0, 0)] * len(state.empires[0].history)
        if state.phase is Phase.SET_UP:
            state.pending_seats.append(empire.seat)
        else:
            empire.brought_forward = empire.treasury


class Retire(BaseRetire[View, Campaign], Edit, frozen=True):
    """Eliminate `seat`: remove its ships and builds, and make its systems unclaimed."""

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require(set(view.owners.values()) - {self.seat}, "Somebody else must own a system first.")
        for contact in view.contacts:
            if self.seat in contact.seats:
                require_no_pending_contact(view, contact.hex_index)

    def remove_assets(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = campaign.state.empires[self.seat]
        empire.fleets = []
        empire.mothballs = {}
        empire.builds = []
        empire.upkeep_due = False
        state.owners = {hex_index: owner for hex_index, owner in state.owners.items() if owner != self.seat}
        # Its presence records may remain in hexes where it has since secretly mothballed ships.
        sightings.refresh_presence(campaign, {(hex_index, self.seat) for hex_index in state.presence})


class SetPlayer(BaseSetPlayer[View, Campaign], Edit, frozen=True):
    """Assign `seat` to a person or a computer player.

    A computer adds to the orders already given, but replaces the starting fleet during set-up.
    """

    is_journaled = False

    def apply_command(self, campaign: Campaign) -> None:
        campaign.state.guided = False
        super().apply_command(campaign)
        DerekBattleAdapter(campaign).handle_player_change(self.seat)


class Advance(Edit, frozen=True):
    """Finish this phase for absent `seats`. They keep their orders, pay what they can, and stand off."""

    seats: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        require_pending_seats(view, self.seats)

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        announce_absent_seats(campaign, self.seats, f"turn {state.turn}, {state.phase.value},")
        for seat in self.seats:
            while seat in state.pending_seats:
                seat_view = campaign.build_seat_view(seat)
                execute_orders(campaign, seat_view, get_default_order(seat_view))


class SetOptions(BaseSetOptions[View, Campaign, Options], Edit, frozen=True):
    """Replace the house rules, and add any designs that the new rules make available."""

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        new_options = self.options
        require(
            new_options.forward_bases or not (view.bases or view.mothballed_bases),
            "Remove the deployed bases before switching bases off.",
        )
        require(
            new_options.referee
            or not any(
                empire.unapproved for empire in view.empires if empire.seat not in view.eliminated_seats
            ),
            "Judge the new designs first.",
        )
        setup.validate_victory_share(view.starmap, new_options)

    def apply_command(self, campaign: Campaign) -> None:
        super().apply_command(campaign)
        state = campaign.state
        for empire in state.empires:
            for design_id, design in build_common_catalog(state.fleets, self.options).items():
                if design_id not in empire.catalog:
                    empire.designs[design_id] = design
                    empire.catalog.append(design_id)


class EndCampaign(Edit, frozen=True):
    """End the campaign now. The empire with the most systems wins, with income as the tiebreaker."""

    def apply_command(self, campaign: Campaign) -> None:
        control.record_standings(campaign)
        control.end_campaign(
            campaign, control.compute_standings_outcome(campaign, "as the referee ends the campaign")
        )
