"""The game state with its map, for the code that resolves a turn and needs access to every empire."""

from dataclasses import dataclass
from random import Random

from game.campaign.context import BaseCampaign
from game.engine.dice import derive_seed
from game.engine.events import Die, Event, Tone, Viewer
from game.maps.hexes import HexIndex
from game.rulesets.conquest.empire import LOCALS_SEAT, Colony, Empire, Site
from game.rulesets.conquest.parts import RuleParts, get_rule_parts
from game.rulesets.conquest.parts.range_rules import get_post_hexes
from game.rulesets.conquest.parts.research import RandomSource
from game.rulesets.conquest.state import State
from game.rulesets.conquest.view import SeatView, build_view


@dataclass
class Campaign(BaseCampaign[Empire]):
    """The map, the full state, and the events produced by the current command."""

    state: State

    @property
    def parts(self) -> RuleParts:
        return get_rule_parts(self.state.options)

    @property
    def empires_and_locals(self) -> list[Empire]:
        return [*self.state.empires, self.state.locals]

    def get_empire(self, seat: int) -> Empire:
        """Return the empire of `seat`, which may be `LOCALS_SEAT`."""
        return self.state.locals if seat == LOCALS_SEAT else self.state.empires[seat]

    def build_seat_view(self, seat: int) -> SeatView:
        """Return the view of `seat`. It shares its objects with the state."""
        view = build_view(self.starmap, self.state, Viewer((seat,)))
        assert isinstance(view, SeatView)
        return view

    def find_holder_and_colony(self, site: Site) -> tuple[Empire, Colony] | None:
        """Return the empire that holds `site` and its colony there, or None."""
        return next(
            ((empire, colony) for empire in self.empires_and_locals if (colony := empire.find_colony(site))),
            None,
        )

    def get_tech_level(self, seat: int, hex_index: HexIndex, is_ground: bool) -> int:
        """Return the technology level of `seat` for a ground or space battle at `hex_index`."""
        chit = self.state.chits.get(hex_index)
        if chit and seat == LOCALS_SEAT:
            return chit.ground if is_ground else chit.space
        return self.parts.research.get_tech_level(self.get_empire(seat), is_ground)

    def create_random_source(self, *purpose: int | str) -> RandomSource:
        """Return a random source determined by the seed, the turn and `purpose`.

        `purpose` must identify one occasion in this turn, so that undo or reload gives the same result.
        """
        return Random(derive_seed(self.state.seed, self.state.turn, *purpose)).random

    def log_event(
        self,
        audience: int | tuple[int, ...] | None,
        text: str,
        hex_index: HexIndex | None = None,
        tone: Tone = "plain",
        dice: tuple[Die, ...] = (),
    ) -> None:
        """Log an event. If `audience` is a single seat index, undo cannot pass the event.

        A `tone` of "warn" or "bad" then also has that player prompted for orders.
        """
        if not isinstance(audience, int):
            super().log_event(audience, text, hex_index, tone, dice)
        elif audience != LOCALS_SEAT:
            self.state.empires[audience].needs_prompt |= tone in ("warn", "bad")
            self.events.append(Event(self.state.turn, (audience,), text, tone, hex_index, dice, rolled=True))

    def log_edit(self, seats: tuple[int, ...], text: str, hex_index: HexIndex | None = None) -> None:
        """Log a referee's edit for `seats`, and have their players prompted for orders."""
        for seat in seats:
            self.state.empires[seat].needs_prompt = True
        self.log_event(seats, text, hex_index, "warn")

    def log_public_event(self, text: str, tone: Tone = "plain", dice: tuple[Die, ...] = ()) -> None:
        """Log an event that every viewer sees."""
        self.log_event(None, text, tone=tone, dice=dice)

    def record_metric(self, chart_title: str, bar_label: str, count: int = 1) -> None:
        """Record `count` occurrences of `bar_label` in the simulation chart `chart_title`."""
        self.state.metric_records += [(self.state.turn, chart_title, bar_label)] * count

    def update_public_positions(self) -> None:
        """Recompute `state.presence` and `state.posts`, which every viewer sees."""
        state, units = self.state, self.parts.units
        state.presence = {}
        state.posts = {}
        for empire in state.empires:
            space_fleets = (
                fleet for fleet in empire.fleets if not all(units[kind].ground for kind in fleet.units)
            )
            for hex_index in sorted({fleet.hex_index for fleet in space_fleets}):
                state.presence.setdefault(hex_index, []).append(empire.seat)
            for hex_index in sorted(get_post_hexes(empire) - {empire.entry}):
                state.posts.setdefault(hex_index, []).append(empire.seat)
