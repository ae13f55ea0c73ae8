"""The battle AI. It receives the battle state and its own seed, never the dice seed."""

from functools import cached_property

from game.battle import legal_moves, rounds
from game.battle.ai import targeting, wings
from game.battle.ai.movement import MovePlanner
from game.battle.ai.strategy import compute_combat_value, get_strategy
from game.battle.geometry import Cell
from game.battle.state import MAX_DAMAGE_BAND, Battle, Ship, Wing
from game.engine.dice import derive_seed


def _get_move_priority(unit: Ship | Wing) -> int:
    return unit.points if isinstance(unit, Ship) and unit.weapon else 0


class BattleAI:
    """The AI of one side for one round. It assumes that ship statistics do not change meanwhile."""

    def __init__(self, battle: Battle, seat: int, seed: int) -> None:
        self._battle = battle
        self._seat = seat
        self._seed = seed
        self._strategy = get_strategy(battle.get_side(seat).captain)
        self._move_queue: list[Ship | Wing] = []

    @cached_property
    def _move_planner(self) -> MovePlanner:
        return MovePlanner(self._battle, self._seat, self._strategy)

    @cached_property
    def _is_losing(self) -> bool:
        battle = self._battle
        value_by_seat = dict.fromkeys(battle.get_active_seats(), 0.0)
        for unit in battle.units:
            if unit.is_operational and not battle.get_side(unit.seat).conceded:
                value_by_seat[unit.seat] += compute_combat_value(battle, unit)
        retreat_threshold = self._strategy.retreat_threshold
        if not battle.campaign:
            # Withdrawing loses a skirmish, so wait until defeat is almost certain.
            retreat_threshold *= 0.4 if battle.shots_fired else 0.0
        return value_by_seat.pop(self._seat) < retreat_threshold * max(value_by_seat.values())

    def should_withdraw(self, ship: Ship) -> bool:
        """Return whether the side is losing, or `ship` is crippled while another warship is not."""
        is_crippled = (
            self._battle.campaign
            and self._strategy.retreat_threshold > 0
            and ship.damage_band >= MAX_DAMAGE_BAND
        )
        return self._is_losing or (
            is_crippled and any(other.damage_band < MAX_DAMAGE_BAND for other in self._move_planner.warships)
        )

    def choose_next_unit(self) -> Ship | Wing:
        """Return the next unit to move.

        With `predicts_moves`, the most valuable ships move last, to react to the enemy. An auto-resolve does
        not do this, because it would make any cheap ship worth more than its cost.
        """
        while self._move_queue and self._move_queue[-1].came_from is not None:
            self._move_queue.pop()
        if not self._move_queue:
            self._move_queue += rounds.list_unmoved_units(self._battle, self._seat)[::-1]
            if self._strategy.is_random:
                self._move_queue.sort(key=lambda unit: self._pick_index(1000, "order", unit.index))
            else:
                self._move_queue.sort(
                    key=_get_move_priority,
                    reverse=self._strategy.predicts_moves and not self._battle.is_auto_resolving,
                )
        return self._move_queue[-1]

    def choose_move(self, unit: Ship | Wing, is_withdrawing: bool = False) -> tuple[Cell, int]:
        """Return the destination cell and facing for `unit`. A wing's facing is always 0."""
        battle = self._battle
        random_move_percent = self._strategy.random_move_percent
        if self._strategy.is_random or (
            random_move_percent and self._pick_index(100, "slip", unit.index) < random_move_percent
        ):
            if isinstance(unit, Wing):
                poses = [(cell, 0) for cell in legal_moves.list_wing_destinations(battle, unit)]
            else:
                destinations = legal_moves.find_ship_destinations(battle, unit)
                poses = [
                    (cell, facing)
                    for cell in destinations
                    if cell in battle.battlefield.shape.cell_set
                    for facing in destinations[cell]
                ]
            return poses[self._pick_index(len(poses), "course", unit.index)]
        if isinstance(unit, Wing):
            return wings.choose_destination(battle, unit, self._strategy), 0
        return self._move_planner.choose_move(unit, is_withdrawing)

    def assign_targets(self) -> None:
        """Set the `aims` of each of the side's operational units."""
        targeting.assign_targets(self._battle, self._seat, self._strategy, self._pick_index)

    def _pick_index(self, option_count: int, *purpose: int | str) -> int:
        return derive_seed(self._seed, self._seat, *purpose) % option_count
