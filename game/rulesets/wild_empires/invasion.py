"""Troop combat resolution and invasion forecasts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import bombardment
from game.rulesets.wild_empires.empire import Empire, Ship
from game.rulesets.wild_empires.view import View

_MAX_FORECAST_PHASES = 40


class LandingResult(NamedTuple):
    """The outcome of troop combat. `won` is true if the invaders capture the planet."""

    won: bool
    # The winner's remaining troops, and how many of those the `hospitals` option restored.
    surviving_troops: int
    healed_troops: int


def get_loss_ratio(view: View, hex_index: HexIndex) -> int:
    """Return the number of invaders lost per defender killed at `hex_index`."""
    return 1 if view.options.neutral_losses and hex_index not in view.owners else 2


def compute_required_troops(view: View, hex_index: HexIndex, defender_count: int | None = None) -> int:
    """Return the minimum troops that defeat `defender_count`, which defaults to the current garrison."""
    if defender_count is None:
        defender_count = view.troops[hex_index]
    return get_loss_ratio(view, hex_index) * defender_count + 1


def resolve_landing(
    view: View, hex_index: HexIndex, invader_count: int, hospital_spaces: int
) -> LandingResult:
    """Return the result of landing `invader_count` troops at `hex_index`, without changing any state.

    If both sides are destroyed, the defender keeps the planet. A last odd invader kills no defender.
    """
    defender_count = view.troops[hex_index]
    loss_ratio = get_loss_ratio(view, hex_index)
    has_hospitals = view.options.hospitals
    invader_losses = defender_count * loss_ratio
    if invader_count > invader_losses:
        healed_troops = min(hospital_spaces, invader_losses) // 10 if has_hospitals else 0
        return LandingResult(True, invader_count - invader_losses + healed_troops, healed_troops)
    defender_losses = invader_count // loss_ratio
    healed_troops = defender_losses // 5 if has_hospitals else 0
    return LandingResult(False, defender_count - defender_losses + healed_troops, healed_troops)


class InvasionForecast(NamedTuple):
    """The expected values after `phase_count` bombardments, ignoring troop growth and ship damage."""

    phase_count: int
    defender_count: int
    required_troops: int
    hull_lost: float


def generate_forecasts(
    view: View, hex_index: HexIndex, empire: Empire, ships: Sequence[Ship]
) -> Iterator[InvasionForecast]:
    """Yield forecasts for 0, 1, 2... bombardments by `ships`, until another would kill no troops."""
    defender_count = view.troops[hex_index]
    total_hull_loss = 0.0
    for phase_count in range(_MAX_FORECAST_PHASES):
        required_troops = compute_required_troops(view, hex_index, defender_count)
        yield InvasionForecast(phase_count, defender_count, required_troops, total_hull_loss)
        damage, hull_loss = bombardment.estimate_damage_and_hull_loss(
            view, hex_index, empire, ships, defender_count
        )
        survivor_count = bombardment.compute_surviving_troops(view, hex_index, damage, defender_count)
        if survivor_count == defender_count:
            return
        defender_count = survivor_count
        total_hull_loss += hull_loss
