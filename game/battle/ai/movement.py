"""Ship movement AI: scores each destination by the damage that the ship would deal and take."""

from math import sqrt

import numpy as np

from game.battle import legal_moves
from game.battle.ai import tables
from game.battle.ai.strategy import Strategy, compute_enemy_hit_values, compute_hit_value, compute_threat
from game.battle.ai.tables import FloatArray, IntArray
from game.battle.geometry import Cell
from game.battle.gunnery import compute_defense
from game.battle.rule_data import MAX_RANGE
from game.battle.state import FULL_STRENGTH, Battle, Ship

# Only this many of the nearest enemies are evaluated.
_MAX_EVALUATED_ENEMIES = 6
# A harmless enemy is ranked this many hexes farther away, so that escorts do not mask the ships behind them.
_LOW_THREAT_DISTANCE = 8
# The constants below were tuned by playing each value against nearby values.
# The value of moving one hex closer to the nearest enemy, in hits on that enemy.
_APPROACH_WEIGHT = 0.025
# An enemy that has not moved is predicted to advance up to this many hexes.
_MAX_LEAD_DISTANCE = 4
# The estimated probability that such an enemy can still be fired at after it moves.
_UNMOVED_TARGET_WEIGHT = 0.4
# The risk weight falls to 0 by this round; otherwise two cautious fleets would never engage.
_RISK_DECAY_ROUNDS = 14


class MovePlanner:
    """Chooses the ship moves of `seat` for one round."""

    def __init__(self, battle: Battle, seat: int, strategy: Strategy) -> None:
        self._battle = battle
        self._strategy = strategy
        self._shape = battle.battlefield.shape
        self._geometry = tables.build_geometry_tables(self._shape)
        self._hit_table = tables.build_hit_table(battle.hits)
        self.warships = [ship for ship in battle.list_active_ships(seat) if ship.weapon]
        self._enemies = [ship for ship in battle.ships if ship.seat != seat and ship.is_operational]
        max_threat = max(map(compute_threat, self._enemies), default=1)
        self._distance_penalties = {
            ship.index: _LOW_THREAT_DISTANCE * (1 - sqrt(compute_threat(ship) / max_threat))
            for ship in self._enemies
        }
        self._attacker_offsets = {ship.index: tables.get_attacker_offset(ship) for ship in self._enemies}
        hit_values = compute_enemy_hit_values(battle, seat)
        self._hit_values = {
            ship.index: hit_values[ship.index] * (1 + strategy.focus_fire_weight * ship.damage / ship.track)
            for ship in self._enemies
        }
        self._risk_weight = strategy.risk_weight * max(0, 1 - battle.round / _RISK_DECAY_ROUNDS)

    def _predict_cell(self, enemy: Ship, distance: int) -> Cell:
        if enemy.came_from is not None or not self._strategy.predicts_moves or distance <= 3:
            return enemy.cell
        lead_distance = min(enemy.move, _MAX_LEAD_DISTANCE, distance - 3)
        return enemy.cell + self._shape.neighbor_offsets[enemy.facing] * lead_distance

    def choose_move(self, ship: Ship, is_withdrawing: bool) -> tuple[Cell, int]:
        """Return the best-scoring legal cell and facing for `ship`.

        If `is_withdrawing` and the ship cannot jump, return a cell off the board when one is reachable.
        """
        battle, bearings = self._battle, self._shape.bearings
        offsets, facings = tables.unpack_masks(
            self._shape.origin_bit, legal_moves.compute_move_masks(battle, ship)
        )
        cells = offsets + ship.cell
        off_board_scores = self._geometry.off_board_scores.take(cells)
        if is_withdrawing and not ship.can_jump and off_board_scores.min() < 0:
            exit_index = off_board_scores.argmin()
            return int(cells[exit_index]), int(facings[exit_index])
        nearest = sorted(
            [
                (
                    (distance := bearings[enemy.cell - ship.cell][0]) + self._distance_penalties[enemy.index],
                    enemy.index,
                    distance,
                )
                for enemy in self._enemies
                if enemy.is_operational
            ]
        )[:_MAX_EVALUATED_ENEMIES]
        enemies = [battle.ships[ship_index] for _, ship_index, _ in nearest]
        predicted_cells = [
            self._predict_cell(battle.ships[ship_index], distance) for _, ship_index, distance in nearest
        ]
        # Adding 6 * target cell to these gives indexes into the per-facing geometry tables.
        pose_offsets = facings - 6 * cells
        approach_costs = self._geometry.approach_costs.take(6 * predicted_cells[0] + pose_offsets)
        offense_scores = None
        if is_withdrawing or not ship.weapon:
            scores = self._score_retreat(
                ship, enemies, predicted_cells, cells, approach_costs, is_withdrawing
            )
        elif self._strategy.is_rush:
            scores = -approach_costs
        else:
            offense_scores = self._score_offense(ship, enemies, predicted_cells, pose_offsets)
            approach_weight = _APPROACH_WEIGHT * self._hit_values[enemies[0].index]
            scores = offense_scores.max(0) - approach_costs * approach_weight
            if self._risk_weight:
                scores -= self._risk_weight * self._score_risk(ship, enemies, predicted_cells, cells)
        scores += off_board_scores
        while True:
            best_index = scores.argmax()
            cell = int(cells[best_index])
            if cell not in battle.occupied_cells or cell == ship.cell:
                break
            scores[cells == cell] = -np.inf
        if offense_scores is not None:
            # Raise the chosen target's value, so that later ships concentrate on it.
            target = enemies[offense_scores[:, best_index].argmax()]
            self._hit_values[target.index] *= 1 + self._strategy.focus_fire_weight / 4
        return cell, int(facings[best_index])

    def _score_offense(
        self, ship: Ship, enemies: list[Ship], predicted_cells: list[Cell], pose_offsets: IntArray
    ) -> FloatArray:
        """Return the value of the fire of `ship`, indexed by enemy and then by destination."""
        attacker_offset = tables.get_attacker_offset(ship)
        strength = ship.strength / FULL_STRENGTH
        table_offsets = np.array(
            [
                (6 * cell, attacker_offset + tables.get_defense_offset(compute_defense(self._battle, enemy)))
                for enemy, cell in zip(enemies, predicted_cells, strict=True)
            ]
        )
        hit_values = [
            [
                self._hit_values[enemy.index]
                * strength
                * (_UNMOVED_TARGET_WEIGHT if enemy.came_from is None and self._strategy.predicts_moves else 1)
            ]
            for enemy in enemies
        ]
        bearing_indexes = self._geometry.bearing_indexes.take(table_offsets[:, :1] + pose_offsets)
        expected_hits = self._hit_table.take(bearing_indexes + table_offsets[:, 1:])
        scores: FloatArray = expected_hits * np.array(hit_values)
        return scores

    def _score_risk(
        self, ship: Ship, enemies: list[Ship], predicted_cells: list[Cell], cells: IntArray
    ) -> FloatArray:
        """Return the value that `ship` would lose in each of `cells` if all `enemies` fired at it."""
        defense_offset = tables.get_defense_offset(ship.defense)
        hit_cost = compute_hit_value(ship) / FULL_STRENGTH
        table_offsets = np.array(
            [
                (enemy.facing - 6 * cell, self._attacker_offsets[enemy.index] + defense_offset)
                for enemy, cell in zip(enemies, predicted_cells, strict=True)
            ]
        )
        bearing_indexes = self._geometry.bearing_indexes.take(table_offsets[:, :1] + 6 * cells)
        hit_indexes = bearing_indexes + table_offsets[:, 1:]
        if self._battle.asteroids:
            hit_indexes += tables.build_cover_offsets(self._battle.battlefield).take(cells)
        enemy_weights = [
            hit_cost * enemy.strength if enemy.weapon and not enemy.jumping else 0.0 for enemy in enemies
        ]
        risks: FloatArray = np.dot(enemy_weights, self._hit_table.take(hit_indexes))
        return risks

    def _score_retreat(
        self,
        ship: Ship,
        enemies: list[Ship],
        predicted_cells: list[Cell],
        cells: IntArray,
        approach_costs: FloatArray,
        is_withdrawing: bool,
    ) -> FloatArray:
        risks = self._score_risk(ship, enemies, predicted_cells, cells)
        scores = np.minimum(approach_costs, 3 * MAX_RANGE) - risks
        center_distances = self._geometry.distances.take(cells)
        # A ship withdrawing without FTL seeks the edge. Others avoid it, as they may be unable to turn there.
        edge_weight = compute_hit_value(ship) if is_withdrawing and not ship.can_jump else -0.2
        edge_scores: FloatArray = center_distances * edge_weight
        return scores + edge_scores
