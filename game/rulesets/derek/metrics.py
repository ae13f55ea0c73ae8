"""The campaign metrics that simulations collect."""

from collections.abc import Iterator

from game.engine.ruleset import Metric
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import View

BATTLES_METRIC, SHIPS_BUILT_METRIC, SHIPS_FOUGHT_METRIC = "Battles", "Ships built", "Ships that fought"


def collect_metrics(view: View) -> Iterator[Metric]:
    """Yield the launches and battles in the referee's `view`, at the start of a turn or at the end."""
    ended_turn = view.turn if view.phase is Phase.OVER else view.turn - 1
    for empire in view.empires if view.phase is Phase.ECONOMIC and view.turn > 1 else ():
        # Launches follow upkeep, so they have happened only where there was none to pay.
        launched_design_ids = [build.design for build in empire.builds if build.due <= view.turn]
        launched_design_ids += [ship.design for ship in empire.list_ships() if ship.paid_turn == view.turn]
        for design_id in launched_design_ids:
            size_class = empire.designs[design_id].size_class
            yield Metric(SHIPS_BUILT_METRIC, size_class, size_class.label)
    for battle in view.recent_battles:
        if battle.turn != ended_turn:
            continue
        if any(result.hull_lost or result.captor is not None for result in battle.results.values()):
            yield Metric(BATTLES_METRIC, 0, "Fought")
            yield from (
                Metric(SHIPS_FOUGHT_METRIC, ship.design.size_class, ship.design.size_class.label)
                for ship in battle.combatants
            )
        else:
            yield Metric(BATTLES_METRIC, 1, "Broken off unhurt")
