"""Deploying campaign ships, and resolving a whole battle with the AI."""

from collections.abc import Iterator, Sequence

from game.battle import rounds
from game.battle.context import BattleContext
from game.battle.deployment import deploy_fleets
from game.battle.options import BattleOptions
from game.battle.result import Combatant
from game.battle.runner import BattleRunner
from game.battle.ship_factory import build_ship_from_combatant
from game.battle.state import Side


def deploy_campaign_battle(
    sides: Sequence[Side],
    ships: Sequence[Combatant],
    options: BattleOptions,
    seed: int,
    is_pursuit: bool = False,
) -> BattleContext:
    """Convert the campaign `ships` to battle ships and deploy them. Round 1 is not started."""
    loaded_ships = [*map(build_ship_from_combatant, ships)]
    battle = deploy_fleets(sides, loaded_ships, options, seed, is_campaign=True, is_pursuit=is_pursuit)
    return BattleContext(battle, seed)


def iterate_auto_resolve(context: BattleContext) -> Iterator[None]:
    """Start a deployed battle, and return an iterator that makes one decision per step until it ends.

    Every side must have a computer captain.
    """
    context.battle.is_auto_resolving = True
    rounds.begin_round(context)
    return BattleRunner(context).iterate_decisions()
