"""The part of the state that a viewer may know. Screens, reports and order validation use only this."""

from dataclasses import dataclass

from game.campaign.views import BaseSeatView, BaseView, select_base_fields
from game.engine.events import Viewer
from game.maps.hexes import HexIndex
from game.maps.starmap import Starmap
from game.rulesets.conquest.empire import LOCALS_SEAT, ORBIT_COUNT, Colony, Empire, Planet, Site, System
from game.rulesets.conquest.options import Options
from game.rulesets.conquest.parts import RuleParts, get_rule_parts
from game.rulesets.conquest.rule_data import RULE_DATA
from game.rulesets.conquest.space import Space, get_space
from game.rulesets.conquest.state import Battle, Standing, State, Step

_ORBIT_NUMERALS = "I", "II", "III"


@dataclass
class View(BaseView[Empire]):
    """The game as seen by the public, the referee or, as a `SeatView`, one player."""

    options: Options
    entry_hexes: list[HexIndex]
    step: Step
    seat: int
    presence: dict[HexIndex, list[int]]
    posts: dict[HexIndex, list[int]]
    growth_die: int
    # The hex and seats of the current battle, and the full battle for its participants.
    battle_summary: tuple[HexIndex, tuple[int, ...]] | None
    battle: Battle | None
    # None for the public, a player's surveys, or all for the referee.
    systems: dict[HexIndex, System]
    attacked: list[Site]
    history: list[list[Standing]]
    # Empty except in the referee's view.
    locals: list[Colony]
    metric_records: list[tuple[int, str, str]]

    @property
    def parts(self) -> RuleParts:
        return get_rule_parts(self.options)

    @property
    def space(self) -> Space:
        return get_space(self.starmap)

    @property
    def active_entries(self) -> dict[int, HexIndex]:
        """The entry hex of each seat that has not been retired."""
        return {
            seat: entry_hex
            for seat, entry_hex in enumerate(self.entry_hexes)
            if seat not in self.eliminated_seats
        }

    @property
    def remaining_productions(self) -> int:
        """The number of production turns still to come, excluding one in progress."""
        last_turn = self.turn if self.step is Step.PRODUCTION else self.turn - 1
        started_count = last_turn // RULE_DATA.production_every
        return (self.options.turn_limit - 1) // RULE_DATA.production_every - started_count

    def get_hex_name(self, hex_index: HexIndex) -> str:
        """Return the display name of `hex_index`. An active entry hex without a star is "Entry"."""
        if hex_index not in self.starmap.systems and hex_index in self.active_entries.values():
            return "Entry"
        return self.starmap.get_hex_name(hex_index)

    def get_seat_name(self, seat: int) -> str:
        """Return the display name of `seat`, which may be `LOCALS_SEAT`."""
        return "the locals" if seat == LOCALS_SEAT else self.names[seat]

    def get_site_name(self, site: Site) -> str:
        """Return the star's name, with an orbit numeral if it is known to have several planets."""
        hex_index, orbit = divmod(site, ORBIT_COUNT)
        has_several_planets = hex_index in self.systems and len(self.systems[hex_index].planets) > 1
        if has_several_planets and orbit < len(_ORBIT_NUMERALS):
            return f"{self.get_hex_name(hex_index)} {_ORBIT_NUMERALS[orbit]}"
        return self.get_hex_name(hex_index)

    def get_planets_at(self, hex_index: HexIndex) -> dict[Site, Planet]:
        """Return the planets at `hex_index` by site; empty if the viewer knows of no system there."""
        system = self.systems.get(hex_index)
        return dict(enumerate(system.planets, hex_index * ORBIT_COUNT)) if system else {}

    def build_seat_view(self, empire: Empire) -> SeatView:
        """Return the view of `empire`, which must be one of `self.empires`."""
        return self.copy_as(SeatView, empires=[empire], systems=empire.surveys, locals=[])


class SeatView(View, BaseSeatView[Empire]):
    """One player's view. Orders are validated against it and change only `own_empire`."""

    @property
    def speed(self) -> int:
        return self.parts.research.get_speed(self.own_empire)

    def find_hostile_stars(self) -> set[HexIndex]:
        """Return the stars with another empire's ships, which stop this empire's movement."""
        own_seat_only = [self.own_empire.seat]
        return {
            hex_index
            for hex_index, seats in self.presence.items()
            if seats != own_seat_only and hex_index in self.starmap.systems
        }


def build_view(starmap: Starmap, state: State, viewer: Viewer) -> View:
    """Return the parts of `state` that `viewer` may see."""
    surveys = {} if viewer.seat is None else state.empires[viewer.seat].surveys
    battle = state.battle
    battle_summary = None
    if battle:
        # Only a space battle between two empires is public knowledge.
        is_public = len(battle.seats) > 1 and battle.site is None
        if is_public or viewer.is_in_audience(battle.seats):
            battle_summary = battle.hex_index, battle.seats
    view_type = View if viewer.seat is None else SeatView
    return view_type(
        **select_base_fields(starmap, state, viewer),
        entry_hexes=[empire.entry for empire in state.empires],
        step=state.step,
        seat=state.seat,
        presence=state.presence,
        posts=state.posts,
        growth_die=state.growth_die,
        battle_summary=battle_summary,
        battle=battle if battle and viewer.is_in_audience(battle.seats) else None,
        systems=state.systems if viewer.referee else surveys,
        attacked=state.attacked if viewer.is_in_audience((state.seat,)) else [],
        history=state.history if state.outcome or viewer.referee else [],
        locals=state.locals.colonies if viewer.referee else [],
        metric_records=state.metric_records if viewer.referee else [],
    )
