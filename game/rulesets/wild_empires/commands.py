"""The `Order` base class and shared validation. Each order is defined in the module for its subject."""

from typing import ClassVar

from game import limits
from game.campaign.orders import BaseBatch, BaseOrder
from game.campaign.phases import finish_phase
from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.empire import Ship
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView

SECRET_STEPS = Step.SET_UP, Step.ORDERS, Step.ASSAULTS, Step.ECONOMICS


class Order(BaseOrder[SeatView, Campaign], frozen=True):
    """One player's secret command, which is accepted in `allowed_steps`."""

    allowed_steps: ClassVar[tuple[Step, ...]] = SECRET_STEPS
    wrong_step_message: ClassVar[str] = "No orders are taken while battles are being settled."

    def validate_allowed_phase(self, view: SeatView) -> None:
        require(view.step in self.allowed_steps, self.wrong_step_message)


class FinishStep(Order, frozen=True):
    """End the player's step. With `stand_by`, also skip this turn's remaining orders steps."""

    stand_by: bool = False

    def apply_command(self, view: SeatView) -> list[Event]:
        if self.stand_by and view.step is Step.ORDERS:
            view.own_empire.standing_by = True
        return []

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        finish_phase(campaign.state, view.own_empire.seat)


class Batch(BaseBatch[Order], frozen=True):
    """Orders that are applied atomically and undone as one."""


def count_free_ship_slots(view: SeatView) -> int:
    """Return how many more ships the viewer's empire may have."""
    # The limit is divided evenly, because a shared limit would reveal how many ships rivals have built.
    return limits.MAX_SHIPS // len(view.names) - len(view.own_empire.ships)


def require_ship_slots(view: SeatView, ship_count: int) -> None:
    """Raise `UserError` if `ship_count` more ships would exceed the empire's ship limit."""
    max_ships_per_empire = limits.MAX_SHIPS // len(view.names)
    require(
        ship_count <= count_free_ship_slots(view),
        f"The limit is {max_ships_per_empire:,} ships for each empire here.",
    )


def require_own_planet(view: SeatView, hex_index: HexIndex, rule_text: str) -> None:
    """Raise `UserError`, quoting `rule_text`, unless the viewer owns a planet at `hex_index`."""
    require(hex_index in view.sectors.adjacency, "There is no such sector.")
    require(view.is_own_planet(hex_index), f"{rule_text}, and {view.get_hex_name(hex_index)} is not yours.")


def get_colocated_ships(view: SeatView, ship_ids: tuple[int, ...]) -> list[Ship]:
    """Return the viewer's ships with `ship_ids`. Raise `UserError` unless all are in one sector."""
    ships = view.own_empire.get_ships(ship_ids)
    require(len({ship.hex_index for ship in ships}) == 1, "Those ships are not all in one sector.")
    return ships
