"""The base class of referee edits, and the edits to treasuries, planets, designs and the match."""

from game.campaign.edits import (
    BaseEdit,
    BaseRetire,
    BaseSetOptions,
    BaseSetPlayer,
    BaseSetTreasury,
    BaseTransferPoints,
    announce_absent_seats,
    get_active_empire,
    require_pending_seats,
)
from game.campaign.phases import finish_phase
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import movement, planets, victory
from game.rulesets.wild_empires.battles import SectorBattleAdapter
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.catalog import build_common_catalog
from game.rulesets.wild_empires.options import Options
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import View
from game.text import format_count


class Edit(BaseEdit[View, Campaign], frozen=True):
    """A referee's command, after which routes that have lost their support are cancelled."""

    def execute_edit(self, campaign: Campaign, view: View) -> None:
        super().execute_edit(campaign, view)
        movement.cancel_unsupported_routes(campaign)


def require_no_battles(view: View) -> None:
    """Raise UserError during the battles step, because retreats depend on who owns each planet."""
    require(not view.fronts, "Retreats go by who owns what. Go on from this phase's battles first.")


class SetTreasury(BaseSetTreasury[View, Campaign], Edit, frozen=True):
    """Set the treasury of `seat` to `points`."""

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.state.empires[self.seat]
        empire.record_transaction("Referee", self.points - empire.treasury)
        campaign.log_event((self.seat,), f"The referee sets your treasury to {self.points:,}.", tone="warn")


class TransferPoints(BaseTransferPoints[View, Campaign], Edit, frozen=True):
    """Move `points` from one treasury to another."""

    def record_transaction(self, campaign: Campaign, seat: int, label: str, points: int) -> None:
        campaign.state.empires[seat].record_transaction(label, points)


class SetPlanet(Edit, frozen=True):
    """Set the `owner` (None for neutral) and `troops` of the planet at `hex_index`."""

    hex_index: HexIndex
    owner: int | None
    troops: int

    def validate_command(self, view: View) -> None:
        require(self.hex_index in view.classes, "There is no planet there.")
        require_no_battles(view)
        if self.owner is not None:
            get_active_empire(view, self.owner)
        garrison_limit = planets.get_garrison_limit(view.classes[self.hex_index], self.owner is not None)
        require(0 <= self.troops <= garrison_limit, f"That planet holds from 0 to {garrison_limit:,} troops.")

    def apply_command(self, campaign: Campaign) -> None:
        is_same_owner = campaign.state.owners.get(self.hex_index) == self.owner
        campaign.transfer_planet(self.hex_index, self.owner, self.troops)
        planet_name = campaign.starmap.get_hex_name(self.hex_index)
        troops_text = format_count(self.troops, "troop")
        owner_text = "neutral" if self.owner is None else f"{campaign.state.names[self.owner]}'s"
        text = (
            f"The referee puts {troops_text} on {planet_name}."
            if is_same_owner
            else f"The referee makes {planet_name} {owner_text}, with {troops_text}."
        )
        campaign.log_event(None, text, self.hex_index, "warn")


class SetPlanetClass(Edit, frozen=True):
    """Set the class of the planet at `hex_index`. Troops above its new garrison limit are removed."""

    hex_index: HexIndex
    planet_class: str

    def validate_command(self, view: View) -> None:
        require(self.hex_index in view.classes, "There is no planet there.")
        require(self.planet_class in planets.PLANET_CLASSES, "A planet is class A or class B.")
        require(self.planet_class != view.classes[self.hex_index], "That is its class already.")
        require(self.hex_index not in view.active_home_hexes, "An empire's home is always class A.")
        require(
            view.step is not Step.ECONOMICS or self.hex_index not in view.owners,
            "Its owner may have used this turn's production. Wait until the economics phase ends.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        state, hex_index = campaign.state, self.hex_index
        state.classes[hex_index] = self.planet_class
        owner = state.owners.get(hex_index)
        garrison_limit = planets.get_garrison_limit(self.planet_class, owner is not None)
        old_troops = state.troops[hex_index]
        troops = state.troops[hex_index] = min(old_troops, garrison_limit)
        if owner is not None and hex_index in (changes := state.empires[owner].garrison_changes):
            changes[hex_index] = min(old_troops + changes[hex_index], garrison_limit) - troops
        campaign.cancel_standby(owner)
        planet_name = campaign.starmap.get_hex_name(hex_index)
        text = (
            f"The referee makes {planet_name} a class {self.planet_class} planet, "
            f"with {format_count(troops, 'troop')}."
        )
        campaign.log_event(None, text, hex_index, "warn")


def list_custom_designs(view: View, seat: int) -> list[int]:
    """Return the keys of the designs that `seat` added: those in no other catalog of the referee's `view`."""
    rival_keys = {key for empire in view.empires if empire.seat != seat for key in empire.catalogue}
    return [key for key in view.empires[seat].catalogue if key not in rival_keys]


class RejectDesign(Edit, frozen=True):
    """Remove a design that `seat` added from its catalog. Ships of that design remain."""

    seat: int
    design: int

    def validate_command(self, view: View) -> None:
        empire = get_active_empire(view, self.seat)
        require(
            self.design in list_custom_designs(view, self.seat),
            "Only a design that a player added can be turned down.",
        )
        require(
            view.step is not Step.SET_UP or all(ship.design != self.design for ship in empire.ships),
            "Its starting fleet has ships of that design. Act for it and sell them first.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.state.empires[self.seat]
        empire.catalogue.remove(self.design)
        empire.unannounced = [key for key in empire.unannounced if key != self.design]
        text = f"The referee turns down the design {empire.designs[self.design].name}."
        campaign.log_event((self.seat,), text, tone="warn")


class SetPlayer(BaseSetPlayer[View, Campaign], Edit, frozen=True):
    """Assign `seat` to a human or computer player of `kind`."""

    def apply_command(self, campaign: Campaign) -> None:
        super().apply_command(campaign)
        SectorBattleAdapter(campaign).handle_player_change(self.seat)


class ForceFinishStep(Edit, frozen=True):
    """Finish this step for the absent players in `seats`. Their orders and plans remain in effect."""

    seats: tuple[int, ...]

    def validate_command(self, view: View) -> None:
        require_pending_seats(view, self.seats)

    def apply_command(self, campaign: Campaign) -> None:
        announce_absent_seats(campaign, self.seats, "this step")
        for seat in set(self.seats):
            finish_phase(campaign.state, seat)


class RetireEmpire(BaseRetire[View, Campaign], Edit, frozen=True):
    """Eliminate `seat`: remove its ships and make its planets neutral."""

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require_no_battles(view)

    def remove_assets(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = campaign.state.empires[self.seat]
        planet_hexes = [hex_index for hex_index, owner in state.owners.items() if owner == self.seat]
        for hex_index in planet_hexes:
            garrison_limit = planets.get_garrison_limit(state.classes[hex_index], is_owned=False)
            campaign.transfer_planet(hex_index, None, min(state.troops[hex_index], garrison_limit))
        empire.ships = []
        empire.accepts = []
        remaining_forces = {
            hex_index: [force for force in forces if force.seat != self.seat]
            for hex_index, forces in state.forces.items()
        }
        state.forces = {hex_index: forces for hex_index, forces in remaining_forces.items() if forces}


class SetOptions(BaseSetOptions[View, Campaign, Options], Edit, frozen=True):
    """Replace the house rules, and add any starter designs that `options` make available."""

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require(
            self.options.home_base == view.options.home_base,
            "The bases have been handed out. Add or remove ships instead.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        super().apply_command(campaign)
        state = campaign.state
        for empire in state.empires:
            new_designs = {
                key: design
                for key, design in build_common_catalog(state.fleets, self.options).items()
                if key not in empire.catalogue
            }
            empire.designs |= new_designs
            empire.catalogue += new_designs


class EndCampaign(Edit, frozen=True):
    """End the campaign now, ranking the empires by planet count and then by income."""

    def apply_command(self, campaign: Campaign) -> None:
        if campaign.state.step is Step.SET_UP:
            for empire in campaign.state.empires:
                empire.reset_ledger()
        for ship in (ship for empire in campaign.state.empires for ship in empire.ships):
            ship.retreating = ship.trapped = False
        victory.record_standings(campaign)
        victory.end_campaign(
            campaign, victory.compute_outcome_by_standings(campaign, "as the referee ends the campaign")
        )
