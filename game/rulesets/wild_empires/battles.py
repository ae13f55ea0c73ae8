"""Space battles, and the retreats that follow them."""

from collections.abc import Mapping

from game.battle.context import BattleContext
from game.battle.deployment import deploy_fleets
from game.battle.options import BattleOptionValues
from game.battle.resolution import BattleAdapter
from game.battle.result import ShipResult, find_field_holder
from game.battle.sheet import BattleSheet
from game.battle.ship_factory import build_ship_from_combatant
from game.battle.state import Side
from game.campaign.battle_events import build_battle_events
from game.engine.commands import Authority, BaseCommand, Permission
from game.engine.dice import derive_seed
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import journal
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.empire import Empire, Ship, count_hull_boxes
from game.rulesets.wild_empires.sheet import SectorBattleSheet, must_retreat
from game.rulesets.wild_empires.state import Front, TrappedFate
from game.rulesets.wild_empires.view import View, build_sheet, list_retreat_destinations
from game.text import format_count, format_list


def create_fronts(campaign: Campaign) -> None:
    """Create a front in each sector with more than one force, and clear the routes of the ships there."""
    state = campaign.state
    seats_by_hex = {
        hex_index: tuple(force.seat for force in forces)
        for hex_index, forces in state.forces.items()
        if len(forces) > 1
    }
    state.fronts = [Front(hex_index, seats, seats) for hex_index, seats in sorted(seats_by_hex.items())]
    for hex_index, seats in seats_by_hex.items():
        campaign.cancel_standby(*seats)
        for ship in (ship for seat in seats for ship in state.empires[seat].list_ships_at(hex_index)):
            ship.route = []


def capture_ship(ship: Ship, owner: Empire, captor: Empire) -> None:
    """Transfer `ship` from `owner` to `captor`. Its troops and fighters are lost."""
    owner.remove_ships([ship])
    captor.designs[ship.design] = owner.get_design(ship)
    ship.troops = 0
    ship.fighters = 0
    ship.free = False
    ship.trapped = False
    ship.route = []
    captor.ships.append(ship)


def find_captor(owners: Mapping[HexIndex, int], front: Front, seat: int) -> int | None:
    """Return the sector's owner, or the field's holder if the sector is neutral or belongs to `seat`."""
    candidates = owners.get(front.hex_index), front.held_by
    return next((captor for captor in candidates if captor not in (None, seat)), None)


def list_trapped_fates(view: View, front: Front, seat: int) -> list[TrappedFate]:
    """Return the fates that `seat` may choose for its trapped ships at `front`."""
    can_fight_on = front.decided and not front.last_stand
    availability_by_fate: dict[TrappedFate, bool] = {
        "fight on": can_fight_on,
        "scuttle": True,
        "surrender": find_captor(view.owners, front, seat) is not None,
    }
    return [fate for fate, is_available in availability_by_fate.items() if is_available]


def _begin_last_stand(empire: Empire, front: Front) -> None:
    assert front.held_by is not None
    del front.trapped[empire.seat]
    front.last_stand = True
    front.fighting_seats = tuple(sorted((empire.seat, front.held_by)))
    for ship in empire.list_ships_at(front.hex_index):
        ship.trapped = False


class SectorBattleAdapter(BattleAdapter):
    """Connects the battle engine to the fronts of a campaign."""

    def __init__(self, campaign: Campaign) -> None:
        state = campaign.state
        super().__init__(state.turn, state.boards, state.computers, campaign.events)
        self._campaign, self._state = campaign, state

    def _get_front(self, hex_index: HexIndex) -> Front:
        return next(front for front in self._state.fronts if front.hex_index == hex_index)

    def build_sheet(self, hex_index: HexIndex) -> SectorBattleSheet:
        return build_sheet(self._campaign.starmap, self._state, self._get_front(hex_index))

    def derive_battle_seed(self, hex_index: HexIndex) -> int:
        return derive_seed(
            self._state.seed,
            "battle",
            self._state.absolute_phase,
            hex_index,
            self._get_front(hex_index).last_stand,
        )

    def deploy_battle(self, sheet: BattleSheet, seed: int) -> BattleContext:
        """Deploy the fleets of `sheet`. In a last stand, no ship may strike or leave early."""
        state = self._state
        sector_sheet = self.build_sheet(sheet.hex_index)
        options = BattleOptionValues(
            state.options.hits, state.options.explosion, sector_sheet.terrain.startswith("asteroid")
        )
        sides = [Side(seat, state.names[seat]) for seat in sheet.seats]
        ships = [build_ship_from_combatant(combatant) for combatant in sheet.ships]
        battle = deploy_fleets(sides, ships, options, seed, not sector_sheet.last_stand)
        return BattleContext(battle, seed)

    def apply_results(self, hex_index: HexIndex, results: Mapping[int, ShipResult]) -> None:
        campaign = self._campaign
        state = self._state
        front = self._get_front(hex_index)
        sheet = self.build_sheet(hex_index)
        journal.record_battle(state, sheet, results)
        front.fighting_seats = ()
        front.held_by = sheet.find_holder(results)
        front.decided = find_field_holder(sheet.ships, results) is not None
        campaign.events += build_battle_events(campaign, sheet, results)
        campaign.record_metric("Battles", "In space")
        ships_by_id = {
            ship.id: ship for seat in sheet.seats for ship in state.empires[seat].list_ships_at(hex_index)
        }
        for combatant in sheet.ships:
            ship = ships_by_id[combatant.id]
            result = results[combatant.id]
            empire = state.empires[combatant.seat]
            ship.damage += result.hull_lost
            spent_consumables = zip(combatant.design.consumables, result.spent, strict=False)
            ship.fighters -= sum(
                spent_count for consumable, spent_count in spent_consumables if consumable.kind == "fighters"
            )
            if not result.survives:
                empire.remove_ships([ship])
            elif result.captor is not None:
                capture_ship(ship, empire, state.empires[result.captor])
            ship.retreating = must_retreat(combatant.seat, result, front.held_by)
        for seat in sheet.seats:
            self._update_intelligence(seat, sheet)
            self._plan_retreat(front, state.empires[seat])
        campaign.publish_forces()

    def _update_intelligence(self, seat: int, sheet: SectorBattleSheet) -> None:
        """Update the points per ship that `seat` estimates for each rival, from the ships on `sheet`."""
        for rival in set(sheet.seats) - {seat}:
            points_per_ship = self._state.empires[seat].intelligence
            seen_ships = [ship for ship in sheet.ships if ship.seat == rival]
            total_ship_count = sum(
                force.ship_count
                for forces in self._state.forces.values()
                for force in forces
                if force.seat == rival
            )
            unseen_count = max(0, total_ship_count - len(seen_ships))
            unseen_points = unseen_count * points_per_ship.get(rival, 0)
            points = sum(ship.design.cost for ship in seen_ships) + unseen_points
            points_per_ship[rival] = points // (len(seen_ships) + unseen_count)

    def _plan_retreat(self, front: Front, empire: Empire) -> None:
        """Mark the ships of `empire` that cannot retreat as trapped, and pick a default destination."""
        state, seat = self._state, empire.seat
        destinations = list_retreat_destinations(
            self._campaign.starmap.sectors, state.owners, seat, front.hex_index
        )
        ships = [ship for ship in empire.list_ships_at(front.hex_index) if ship.retreating]
        for ship in ships:
            if not (destinations and empire.get_design(ship).ftl):
                # The seat that holds the sector need not leave it, so its ships are not trapped.
                ship.retreating = False
                ship.trapped = seat != front.held_by
        if any(ship.trapped for ship in ships):
            front.trapped[seat] = None
        if retreating_ships := [ship for ship in ships if ship.retreating]:

            def rank_destination(destination: HexIndex) -> tuple[bool, bool, bool]:
                has_rivals = any(force.seat != seat for force in state.forces.get(destination, ()))
                return (
                    has_rivals,
                    destination not in state.owners,
                    destination != retreating_ships[0].came_from,
                )

            front.retreats.setdefault(seat, min(destinations, key=rank_destination))

    def choose_trapped_fate(self, front: Front, seat: int) -> None:
        """Choose for the computer `seat`: a last stand if allowed and a ship is armed, or else scuttle."""
        empire = self._state.empires[seat]
        has_armed_ship = any(
            ship.trapped and empire.get_design(ship).armed for ship in empire.list_ships_at(front.hex_index)
        )
        if has_armed_ship and front.decided and not front.last_stand:
            _begin_last_stand(empire, front)
        else:
            front.trapped[seat] = "scuttle"


class Retreat(BaseCommand, frozen=True):
    """A public choice by `seat` after a battle: a retreat destination or a fate for trapped ships."""

    permission = Permission.OWN_SEAT | Permission.TABLE

    hex_index: HexIndex
    seat: int
    choice: HexIndex | TrappedFate

    def get_authority(self, view: View) -> Authority:
        return Authority(self.permission, named_seats=(self.seat,))

    def validate_command(self, view: View) -> Front:
        """Return the front at `hex_index`. Raise `UserError` if the rules forbid this choice."""
        fronts = [
            front for front in view.fronts if front.hex_index == self.hex_index and not front.fighting_seats
        ]
        has_choice = fronts and self.seat in (
            fronts[0].retreats if isinstance(self.choice, int) else fronts[0].trapped
        )
        require(has_choice, "That empire has no such choice to make there.")
        if isinstance(self.choice, int):
            require(
                self.choice
                in list_retreat_destinations(view.sectors, view.owners, self.seat, self.hex_index),
                "A retreat must go to an adjacent sector that was neutral or yours when the phase began.",
            )
        else:
            require(
                self.choice in list_trapped_fates(view, fronts[0], self.seat),
                f"Those ships cannot {self.choice} now.",
            )
        return fronts[0]

    def apply_command(self, campaign: Campaign, front: Front) -> None:
        """Record the choice on `front`, or begin a last stand if it is "fight on"."""
        if isinstance(self.choice, int):
            front.retreats[self.seat] = self.choice
        elif self.choice == "fight on":
            _begin_last_stand(campaign.state.empires[self.seat], front)
        else:
            front.trapped[self.seat] = self.choice


class EndBattlesStep(BaseCommand, frozen=True):
    """End the battles step and carry out the retreats."""

    permission = Permission.TABLE

    def validate_command(self, view: View) -> None:
        """Raise `UserError` unless every battle is resolved and all trapped ships have a fate."""
        require(view.fronts, "There are no battles to go on from.")
        require(
            not view.unresolved_battles,
            f"Settle the battle at {format_list(map(view.get_hex_name, view.unresolved_battles))} first.",
        )
        for front in view.fronts:
            for seat, fate in front.trapped.items():
                sector_name = view.get_hex_name(front.hex_index)
                require(fate, f"{view.names[seat]} must choose an end for its ships at {sector_name}.")

    def apply_command(self, campaign: Campaign) -> None:
        """Apply the trapped ships' fates and the retreats. A retreat starts no battle in this phase."""
        state, get_hex_name = campaign.state, campaign.starmap.get_hex_name
        stationed_forces = _get_stationed_forces(campaign)
        for front in state.fronts:
            for seat, fate in front.trapped.items():
                _apply_trapped_fate(campaign, front, state.empires[seat], fate)
        retreats = [
            (
                front.hex_index,
                seat,
                destination,
                [ship for ship in state.empires[seat].list_ships_at(front.hex_index) if ship.retreating],
            )
            for front in state.fronts
            for seat, destination in front.retreats.items()
        ]
        for hex_index, seat, destination, ships in retreats:
            for ship in ships:
                ship.hex_index = destination
                ship.came_from = hex_index
                ship.arrived = state.absolute_phase
                ship.retreating = False
            prefix = "Part of the force of " if state.empires[seat].list_ships_at(hex_index) else ""
            text = (
                f"{prefix}{state.names[seat]} retreats "
                f"from {get_hex_name(hex_index)} to {get_hex_name(destination)}."
            )
            campaign.log_event(None, text, destination)
        state.fronts = []
        state.displaced_forces = sorted(_get_stationed_forces(campaign) - stationed_forces)


def _get_stationed_forces(campaign: Campaign) -> set[tuple[HexIndex, int]]:
    """Return the sector and seat of each force with a ship that is neither retreating nor trapped."""
    return {
        (ship.hex_index, empire.seat)
        for empire in campaign.active_empires
        for ship in empire.ships
        if not (ship.retreating or ship.trapped)
    }


def _apply_trapped_fate(campaign: Campaign, front: Front, empire: Empire, fate: TrappedFate | None) -> None:
    state = campaign.state
    ships = [ship for ship in empire.list_ships_at(front.hex_index) if ship.trapped]
    captor = find_captor(state.owners, front, empire.seat)
    ships_text = f"{format_count(len(ships), 'ship')} at {campaign.starmap.get_hex_name(front.hex_index)}"
    if fate == "surrender" and captor is not None:
        for ship in ships:
            ship.damage = count_hull_boxes(empire.get_design(ship)) - 1
            capture_ship(ship, empire, state.empires[captor])
        campaign.cancel_standby(captor)
        campaign.log_event(
            None,
            f"{state.names[empire.seat]} surrenders {ships_text} to {state.names[captor]}.",
            front.hex_index,
            "warn",
        )
    else:
        empire.remove_ships(ships)
        campaign.log_event(
            None, f"{state.names[empire.seat]} scuttles {ships_text}.", front.hex_index, "warn"
        )
