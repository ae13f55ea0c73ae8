"""The parameters of each difficulty level. No level has information or resources that a person lacks.

These values, and the constants of the other modules here, were tuned by self-play: see docs/solo.md.
"""

from msgspec import Struct


class Level(Struct, frozen=True):
    """The tuning parameters of one difficulty level."""

    # The maximum relative error in estimates of a system's value and of an enemy's power.
    noise: float
    # The probability that a squadron gets no orders in a turn.
    skip_probability: float
    # The multiplier on a gain for each extra turn needed to reach it.
    discount_factor: float
    # Target counts of the cheapest claiming design per system of the empire's share: if unarmed, if armed.
    scouts_per_system: float
    pickets_per_system: float
    # The maximum fraction of the fleet's points in capital ships.
    max_capital_fraction: float
    # The weight of losing a system, relative to gaining one.
    loss_aversion: float
    # The weight of a rival's loss, relative to an own gain.
    rival_loss_weight: float
    # The maximum fraction of income to spend on upkeep.
    max_upkeep_fraction: float
    # Whether to consider rivals' supply, own supply two moves ahead, last turn's scans and imminent winners.
    uses_lookahead: bool = False


LEVELS = {
    "easy": Level(
        noise=0.6,
        skip_probability=0.25,
        discount_factor=0.65,
        scouts_per_system=0.3,
        pickets_per_system=0.4,
        max_capital_fraction=0.4,
        loss_aversion=0.3,
        rival_loss_weight=0,
        max_upkeep_fraction=0.45,
    ),
    "normal": Level(
        noise=0.2,
        skip_probability=0,
        discount_factor=0.65,
        scouts_per_system=0.3,
        pickets_per_system=1.7,
        max_capital_fraction=0.3,
        loss_aversion=0.4,
        rival_loss_weight=0.2,
        max_upkeep_fraction=0.7,
    ),
    "hard": Level(
        noise=0.1,
        skip_probability=0,
        discount_factor=0.38,
        scouts_per_system=1.75,
        pickets_per_system=1.5,
        max_capital_fraction=0.17,
        loss_aversion=0.75,
        rival_loss_weight=0.75,
        max_upkeep_fraction=0.8,
        uses_lookahead=True,
    ),
}
