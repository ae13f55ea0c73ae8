"""Measure the win rates in docs/battles.md: `python -m tools.calibrate [SEED]`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from random import Random

from game.battle.auto_resolve import deploy_campaign_battle, iterate_auto_resolve
from game.battle.orders import DEFAULT_CAPTAIN
from game.battle.result import Combatant
from game.battle.state import Side
from game.engine.dice import derive_seed
from game.rulesets.derek.options import Options
from game.ships.catalog import load_starter_designs

WARSHIPS = [
    design for design in load_starter_designs() if design.armed and not design.base and design.weasel is None
]
BUDGET, UNIFORM_FLEET_BUDGET = 2000, 3150


def generate_mixed_fleet(rng, budget):
    """Return random warships costing 99 to 100% of `budget`: at least four designs, none over 55% of it."""
    while True:
        fleet = []
        while affordable_designs := [
            design for design in WARSHIPS if design.cost <= budget - sum(ship.cost for ship in fleet)
        ]:
            fleet.append(rng.choice(affordable_designs))
        design_totals = [fleet.count(design) * design.cost for design in set(fleet)]
        if (
            len(design_totals) >= 4
            and sum(design_totals) >= 0.99 * budget
            and max(design_totals) <= 0.55 * budget
        ):
            return fleet


def simulate_battle(first_fleet, second_fleet, seed):
    """Auto-resolve a battle, and return 0 if `first_fleet` wins, 1 if `second_fleet` wins, or None.

    The fleets swap starting sides when `seed` is even.
    """
    fleets = [(0, first_fleet), (1, second_fleet)]
    if seed % 2 == 0:
        fleets.reverse()
    combatants = [Combatant.from_design(design, seat) for seat, fleet in fleets for design in fleet]
    sides = [Side(seat, "", DEFAULT_CAPTAIN) for seat, _ in fleets]
    context = deploy_campaign_battle(sides, combatants, Options(), seed)
    for _ in iterate_auto_resolve(context):
        pass
    return context.battle.held_by


def measure_win_rate(fleet_pairs, seed):
    """Simulate a battle per pair, and return the fraction of decided battles that the first fleet wins."""
    winners = [simulate_battle(*pair, derive_seed(seed, index)) for index, pair in enumerate(fleet_pairs)]
    return winners.count(0) / max(1, winners.count(0) + winners.count(1))


def measure_mixed_fleet_win_rate(seed, battle_count=400):
    """Return the win rate of one mixed fleet against `battle_count` other mixed fleets."""
    rng = Random(seed)
    fleet = generate_mixed_fleet(rng, BUDGET)
    return measure_win_rate([(fleet, generate_mixed_fleet(rng, BUDGET)) for _ in range(battle_count)], seed)


def measure_pairing_win_rate(seed, battle_count=400):
    """Return the win rate of one mixed fleet in `battle_count` battles against one other."""
    rng = Random(seed)
    return measure_win_rate(
        [(generate_mixed_fleet(rng, BUDGET), generate_mixed_fleet(rng, BUDGET))] * battle_count, seed
    )


def measure_double_budget_win_rate(seed, battle_count=400):
    """Return the fraction of all battles, draws included, that a fleet wins against half its budget."""
    rng = Random(seed)
    fleet_pairs = [
        (generate_mixed_fleet(rng, BUDGET), generate_mixed_fleet(rng, BUDGET // 2))
        for _ in range(battle_count)
    ]
    win_count = sum(
        simulate_battle(*pair, derive_seed(seed, index)) == 0 for index, pair in enumerate(fleet_pairs)
    )
    return win_count / battle_count


def build_uniform_fleet(design):
    """Return a fleet of only `design`, costing about `UNIFORM_FLEET_BUDGET`."""
    return [design] * round(UNIFORM_FLEET_BUDGET / design.cost)


def measure_uniform_fleet_win_rate(design, opponent, seed, battle_count=100):
    """Return the win rate of a uniform fleet of `design` against one of `opponent`.

    If `opponent` is None, simulate three times `battle_count` battles against mixed fleets of the same cost.
    """
    rng = Random(seed)
    fleet_cost = design.cost * len(build_uniform_fleet(design))
    if opponent is None:
        return measure_win_rate(
            [
                (build_uniform_fleet(design), generate_mixed_fleet(rng, fleet_cost))
                for _ in range(3 * battle_count)
            ],
            seed,
        )
    return measure_win_rate(
        [(build_uniform_fleet(design), build_uniform_fleet(opponent))] * battle_count, seed
    )


def format_win_rate_range(win_rates):
    """Return the range of `win_rates`, and how many of them are from 35 to 65%, as text."""
    in_range_count = sum(0.35 <= win_rate <= 0.65 for win_rate in win_rates)
    return (
        f"{min(win_rates):.0%} to {max(win_rates):.0%}; {in_range_count} of {len(win_rates)} within 35 to 65%"
    )


def main():
    """Print the win rates for the seed on the command line, which defaults to 1."""
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    seeds = [derive_seed(seed, index) for index in range(30)]
    with ProcessPoolExecutor() as pool:
        win_rates = list(pool.map(measure_mixed_fleet_win_rate, seeds))
        print("A mixed fleet against others:", format_win_rate_range(win_rates), flush=True)
        win_rates = list(pool.map(measure_pairing_win_rate, seeds))
        print("One mixed fleet against one:", format_win_rate_range(win_rates), flush=True)
        mean_win_rate = sum(pool.map(measure_double_budget_win_rate, seeds[:6])) / 6
        print(f"Twice the points: {mean_win_rate:.1%}", flush=True)
        design_pairs = [
            (design, opponent)
            for design, opponent in product(WARSHIPS, [None, *WARSHIPS])
            if design != opponent
        ]
        win_rates = pool.map(
            measure_uniform_fleet_win_rate, *zip(*design_pairs, strict=True), [seed] * len(design_pairs)
        )
        rates_by_pair = dict(zip(design_pairs, win_rates, strict=True))
    print("\n| In bulk | Against mixed fleets | Its worst match in bulk |\n|---|--:|---|")
    for design in WARSHIPS:
        opponents = [opponent for opponent in WARSHIPS if opponent != design]
        worst_opponent = min(opponents, key=lambda opponent: rates_by_pair[design, opponent])
        mixed_rate, worst_rate = rates_by_pair[design, None], rates_by_pair[design, worst_opponent]
        print(f"| {design.name} | {mixed_rate:.0%} | {worst_rate:.0%} against {worst_opponent.name} |")


if __name__ == "__main__":
    main()
