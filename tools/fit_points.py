"""Refit the points in assets/tactics.toml, in place: `python -m tools.fit_points`.

Simulate battles between random fleets of about equal cost: three in four with starter designs, the rest with
random designs. A linear regression of the outcome on each side's cost shares estimates how far each class,
weapon and arc style is underpriced.
"""

import re
from concurrent.futures import ProcessPoolExecutor
from math import exp, log
from random import Random

import numpy as np

from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES, compute_class_rank
from game.battle.ship_factory import ShipFit, compute_standard_cost
from game.resources import ASSETS_DIRECTORY
from game.ships.designs import Design
from tools.calibrate import generate_mixed_fleet, simulate_battle

RANK_WEAPON_PAIRS = [
    (rank, weapon) for rank, ship_class in enumerate(SHIP_CLASSES) for weapon in ship_class.points
]
ARC_STYLES = list(BATTLE_RULES.arcs)
# Only the ratios between points matter, so the points of this pair and this style are held constant.
REFERENCE_PAIR_INDEX = RANK_WEAPON_PAIRS.index((2, "fusion"))
REFERENCE_STYLE_INDEX = ARC_STYLES.index("sweep")
BATTLE_COUNT = 12_000
# The fraction of each correction to apply. Unequal battles flatten the regression slope, so the full
# correction would overshoot.
DAMPING = 0.6


def generate_random_design(rng):
    """Return a design of random class, weapon and style, at 0.6 to 1.6 times its standard cost."""
    fit = ShipFit(*rng.choice(RANK_WEAPON_PAIRS), rng.choice(ARC_STYLES))
    mass = SHIP_CLASSES[fit.rank].max_mass or 400
    cost = round(fit.points * exp(rng.uniform(-0.5, 0.5)))
    return Design("", mass, cost, 20, weapon=fit.weapon, style=fit.style)


def generate_random_fleet(rng, fleet_budget):
    """Return at least one ship, drawn from four random designs, for a total cost near `fleet_budget`."""
    designs = [generate_random_design(rng) for _ in range(4)]
    fleet = []
    while affordable_designs := [
        design for design in designs if sum(ship.cost for ship in fleet) + design.cost / 2 < fleet_budget
    ]:
        fleet.append(rng.choice(affordable_designs))
    return fleet or designs[:1]


def generate_regression_row(seed):
    """Simulate a battle, and return the difference between its fleets' features, then the outcome.

    The features are the cost share of each (rank, weapon) pair and of each arc style, the cost-weighted mean
    log ratio of cost to standard cost, and the log of the total cost. The outcome is 1 if the first fleet
    wins, -1 if the second wins, and otherwise 0.
    """
    rng = Random(seed)
    budget = rng.uniform(1500, 2600)
    fleets, fleet_features = [], []
    for _ in range(2):
        fleet_budget = budget * rng.uniform(0.92, 1.08)
        fleet = (
            generate_mixed_fleet(rng, fleet_budget) if seed % 4 else generate_random_fleet(rng, fleet_budget)
        )
        features = np.zeros(len(RANK_WEAPON_PAIRS) + len(ARC_STYLES) + 1)
        for design in fleet:
            rank = compute_class_rank(design.mass, design.cost)
            features[RANK_WEAPON_PAIRS.index((rank, design.weapon))] += design.cost
            features[len(RANK_WEAPON_PAIRS) + ARC_STYLES.index(design.style)] += design.cost
            features[-1] += design.cost * log(design.cost / compute_standard_cost(design))
        total_cost = sum(design.cost for design in fleet)
        fleets.append(fleet)
        fleet_features.append(np.append(features / total_cost, log(total_cost)))
    winner = simulate_battle(*fleets, rng.getrandbits(32))
    outcome = {0: 1, 1: -1, None: 0}[winner]
    return [*(fleet_features[0] - fleet_features[1]), outcome]


def main():
    """Fit one damped correction to `BATTLE_COUNT` battles, and write it to tactics.toml."""
    first_seed = Random().randrange(10**9)
    with ProcessPoolExecutor() as pool:
        seeds = range(first_seed, first_seed + BATTLE_COUNT)
        rows = np.array(list(pool.map(generate_regression_row, seeds, chunksize=100)))
    *coefficients, cost_coefficient = np.linalg.lstsq(rows[:, :-1], rows[:, -1], rcond=1e-6)[0]
    *corrections, ratio_correction = DAMPING * np.array(coefficients) / cost_coefficient
    pair_factors, style_factors = np.split(
        np.exp(np.array(corrections) * 2 / BATTLE_RULES.cost_power), [len(RANK_WEAPON_PAIRS)]
    )
    pair_factors = pair_factors / pair_factors[REFERENCE_PAIR_INDEX]
    style_factors = style_factors / style_factors[REFERENCE_STYLE_INDEX]
    class_tables = (
        ", ".join(
            f"{weapon} = {round(old_points * pair_factors[RANK_WEAPON_PAIRS.index((rank, weapon))])}"
            for weapon, old_points in ship_class.points.items()
        )
        for rank, ship_class in enumerate(SHIP_CLASSES)
    )
    style_table = ", ".join(
        f"{style} = {BATTLE_RULES.style_points[style] * factor:.3f}"
        for style, factor in zip(ARC_STYLES, style_factors, strict=True)
    )
    path = ASSETS_DIRECTORY / "tactics.toml"
    text = re.sub(
        r"(?m)^points = .*",
        lambda _: f"points = {{ {next(class_tables)} }}",
        path.read_text(encoding="utf-8"),
    )
    text = re.sub(r"(?m)^style_points = .*", f"style_points = {{ {style_table} }}", text)
    cost_power = BATTLE_RULES.cost_power - 2 * ratio_correction
    text = re.sub(r"(?m)^cost_power = .*", f"cost_power = {cost_power:.3f}", text)
    path.write_text(text, encoding="utf-8")
    print(
        f"The largest change was {np.abs(np.log(pair_factors)).max():.0%}. "
        "Run it again until that is a few per cent."
    )


if __name__ == "__main__":
    main()
