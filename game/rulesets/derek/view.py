"""The information visible to a viewer. Screens, reports and order validation can read nothing else."""

from dataclasses import dataclass
from functools import cached_property

from game.battle.result import Combatant
from game.battle.sheet import BattleView
from game.battle.state import Battle
from game.campaign.views import BaseSeatView, BaseView, select_base_fields
from game.engine.events import Viewer
from game.maps.hexes import HexIndex
from game.maps.lanes import Lanes
from game.maps.starmap import Starmap
from game.rulesets.derek.empire import Declaration, Empire, Presence, Ship, Standing
from game.rulesets.derek.options import Options
from game.rulesets.derek.sheet import DerekBattleSheet
from game.rulesets.derek.state import BattleRecord, Contact, Phase, State, StrikingModifier

HOME_YIELD = 100


@dataclass
class View(BaseView[Empire], BattleView):
    """The state filtered for one viewer: the public, a seat or the referee."""

    phase_term = "phase"

    options: Options
    phase: Phase
    homes: list[HexIndex]
    owners: dict[HexIndex, int]
    bases: dict[HexIndex, int]
    mothballed_bases: dict[HexIndex, int]
    contacts: list[Contact]
    presence: dict[HexIndex, list[Presence]]
    yields: dict[HexIndex, int]
    battles: list[DerekBattleSheet]
    boards: dict[HexIndex, Battle]
    striking: list[StrikingModifier]
    history: list[list[Standing]]
    # The side count and label of each requested real die.
    die_requests: list[tuple[int, str]]
    # Empty except in the referee's view.
    recent_battles: list[BattleRecord]
    guided: bool

    @cached_property
    def lanes(self) -> Lanes:
        """The lanes between systems and active bases."""
        return self.starmap.get_lanes(self.options.jump_range, tuple(self.bases))

    @property
    def named_hexes(self) -> list[HexIndex]:
        """The hexes that a typed name can refer to: systems, bases, and wherever known ships are."""
        fleet_hexes = (fleet.hex_index for empire in self.empires for fleet in empire.fleets)
        return list(dict.fromkeys([*self.starmap.systems, *self.bases, *self.mothballed_bases, *fleet_hexes]))

    @property
    def systems_to_win(self) -> int:
        """The number of systems that an empire must own to win."""
        return count_systems_to_win(len(self.starmap.systems), self.options)

    @property
    def next_economic_turn(self) -> int:
        """The turn of the next economic phase, excluding one in progress."""
        if self.phase is Phase.SET_UP:
            return 1
        interval = self.options.economic_interval
        return self.turn + interval - (self.turn - 1) % interval

    def build_seat_view(self, empire: Empire) -> SeatView:
        """Return a copy of this view whose own empire is `empire`. No other field is filtered."""
        return self.copy_as(SeatView, empires=[empire])

    @property
    def unresolved_battles(self) -> dict[HexIndex, tuple[int, ...]]:
        """The combatant seats of each pending battle, by hex."""
        return {
            contact.hex_index: contact.combatant_seats
            for contact in self.contacts
            if contact.has_pending_battle
        }

    def list_owned_systems(self, seat: int) -> list[HexIndex]:
        """Return the hexes of the systems that `seat` owns."""
        return [hex_index for hex_index, owner in self.owners.items() if owner == seat]


class SeatView(View, BaseSeatView[Empire]):
    """One player's view. Orders are validated against it, and change only `own_empire`."""

    @property
    def income(self) -> int:
        """The total yield of the viewer's systems, in points for each economic phase."""
        return sum(self.yields[hex_index] for hex_index in self.list_owned_systems(self.own_empire.seat))

    @property
    def forecast_lanes(self) -> Lanes:
        """`lanes` without the bases that this player has mothballed or scuttled in the current phase."""
        base_hexes = tuple(
            hex_index
            for hex_index, seat in self.bases.items()
            if seat != self.own_empire.seat
            or any(ship.deployed for ship in self.own_empire.list_active_ships(hex_index))
        )
        return self.starmap.get_lanes(self.options.jump_range, base_hexes)

    def list_rivals_at(self, hex_index: HexIndex) -> list[int]:
        """Return the rival seats that currently have visible, non-yielding ships at `hex_index`."""
        return [
            presence.seat
            for presence in self.presence.get(hex_index, ())
            if presence.seat != self.own_empire.seat and not presence.yielding and not presence.last_seen
        ]


def count_systems_to_win(system_count: int, options: Options) -> int:
    """Return the victory share of `system_count` systems, rounded up."""
    return -(-system_count * options.victory_share // 100)


def list_fighting_ships(empire: Empire, contact: Contact) -> list[Ship]:
    """Return the ships of `empire` that fight at `contact`.

    Withdrawing ships fight only if caught, and ships in arrears only if attacked.
    """
    is_attacked = any(
        seat != empire.seat and declaration is Declaration.ENGAGE
        for seat, declaration in contact.declarations.items()
    )
    return [
        ship
        for ship in empire.list_active_ships(contact.hex_index)
        if (empire.seat in contact.caught_seats or not ship.must_withdraw)
        and (is_attacked or not ship.arrears)
    ]


def build_combatant(empire: Empire, ship: Ship) -> Combatant:
    """Return `ship` as a combatant, with its remaining hull and consumables."""
    design = empire.get_design(ship)
    remaining_consumables = tuple(store.count - ship.spent.get(store.kind, 0) for store in design.consumables)
    return Combatant(
        ship.id,
        ship.name,
        empire.seat,
        design,
        empire.get_remaining_hull(ship),
        remaining_consumables,
        empire.can_jump(ship),
    )


def build_contact_sheet(state: State, contact: Contact) -> DerekBattleSheet:
    """Return the battle sheet for the combatant seats of `contact`."""
    empires = [state.empires[seat] for seat in contact.combatant_seats]
    ships = [
        build_combatant(empire, ship) for empire in empires for ship in list_fighting_ships(empire, contact)
    ]
    striking = [
        record for record in state.striking if {record.victim, record.captor} <= set(contact.combatant_seats)
    ]
    return DerekBattleSheet(
        contact.hex_index, contact.combatant_seats, ships, bool(contact.caught_seats), striking
    )


def build_view(starmap: Starmap, state: State, viewer: Viewer) -> View:
    """Return the part of `state` that `viewer` may see: a `SeatView` if the viewer is one seat."""
    are_fleets_hidden = state.options.fleets_seen == "hidden"
    if viewer.referee:
        view_type = View
        presence = state.presence
        yields = state.yields
    elif viewer.seat is not None:
        own_empire = state.empires[viewer.seat]
        view_type = SeatView
        presence = own_empire.sightings if are_fleets_hidden else state.presence
        yields = own_empire.yields
    else:
        view_type = View
        presence = {} if are_fleets_hidden else state.presence
        yields = {home: state.yields[home] for home in state.homes}
    return view_type(
        **select_base_fields(starmap, state, viewer),
        phase=state.phase,
        homes=state.homes,
        owners=state.owners,
        bases=state.bases,
        mothballed_bases=state.mothballed_bases,
        contacts=state.contacts,
        presence=presence,
        yields=yields,
        battles=[
            build_contact_sheet(state, contact)
            for contact in state.contacts
            if contact.has_pending_battle and viewer.is_in_audience(contact.combatant_seats)
        ],
        boards={
            contact.hex_index: state.boards[contact.hex_index]
            for contact in state.contacts
            if contact.hex_index in state.boards and viewer.is_in_audience(contact.combatant_seats)
        },
        striking=[
            record for record in state.striking if viewer.is_in_audience((record.victim, record.captor))
        ],
        history=[empire.history for empire in state.empires] if state.outcome else [],
        die_requests=[(die.sides, die.label) for die in state.die_requests],
        recent_battles=state.recent_battles if viewer.referee else [],
        guided=state.guided,
    )
