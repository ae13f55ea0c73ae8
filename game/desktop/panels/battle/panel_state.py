"""The state that a battle's panels share."""

from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from game.battle import gunnery, legal_moves, rounds
from game.battle.geometry import Cell
from game.battle.orders import BattleOrder
from game.battle.state import Attack, Battle, BattleStep, Ship, Wing
from game.desktop.game_screen.panels import PanelHost
from game.desktop.map_view.silhouettes import convert_facing_to_degrees
from game.desktop.widgets.canvas import Tooltip
from game.desktop.widgets.controls import Button
from game.engine.seats import HUMAN
from game.errors import capture_error_message
from game.maps.hexes import HexIndex

# A cell and a facing.
type Pose = tuple[Cell, int]


class BattlePanelState:
    """The battle, the selected unit and the previewed move.

    A new instance is created whenever the battle or the selection changes.
    """

    def __init__(
        self,
        host: PanelHost,
        battle: Battle,
        wrap_order: Callable[[BattleOrder], Struct],
        selected_index: int | None,
    ) -> None:
        self.host = host
        self.battle = battle
        self._wrap_order = wrap_order
        self.field_shape = battle.battlefield.shape
        self.selected_unit = None if selected_index is None else battle.units[selected_index]
        self.preview_pose: Pose | None = None

    def submit_order(self, order: BattleOrder) -> None:
        """Submit `order`, wrapped in its ruleset's command."""
        self.host.submit_command(self._wrap_order(order))

    def get_validation_error(self, order: BattleOrder) -> str:
        """Return why `order` is invalid, or an empty string if it is valid."""
        return capture_error_message(lambda: order.validate_command(self.battle))

    def build_order_button(self, label: str, order: BattleOrder, tooltip: Tooltip = "") -> Button:
        """Return a button that submits `order`, disabled with the validation error if there is one."""
        return Button(label, lambda: self.submit_order(order), self.get_validation_error(order), tooltip)

    @property
    def is_awaiting_human(self) -> bool:
        """Whether the current step waits for a human player to move or aim."""
        battle = self.battle
        return (
            battle.step not in (BattleStep.DAMAGE, BattleStep.OVER)
            and battle.get_side(battle.acting).captain == HUMAN
        )

    @cached_property
    def ready_units(self) -> list[Ship | Wing]:
        """The acting human side's units that have not moved or, in the fire step, that can attack."""
        battle = self.battle
        if not self.is_awaiting_human:
            return []
        if battle.step is not BattleStep.FIRE:
            return [*rounds.list_unmoved_units(battle, battle.acting)]
        return [unit for unit in battle.units if unit.seat == battle.acting and self.list_attacks(unit)]

    @property
    def is_selection_ready(self) -> bool:
        return any(unit is self.selected_unit for unit in self.ready_units)

    @cached_property
    def destinations(self) -> dict[Cell, list[int]]:
        """The facings in each cell that the selected unit, of any side, can still move to."""
        unit = self.selected_unit
        step = self.battle.step
        if not unit or not unit.is_operational or unit.came_from is not None:
            return {}
        if isinstance(unit, Ship):
            return legal_moves.find_ship_destinations(self.battle, unit) if step is BattleStep.MOVE else {}
        if step is not BattleStep.WINGS:
            return {}
        return {cell: [] for cell in legal_moves.list_wing_destinations(self.battle, unit)}

    def list_units_at(self, hex_index: HexIndex) -> list[Ship | Wing]:
        """Return the units on the board at `hex_index`."""
        cell = self.field_shape.to_cell(hex_index)
        return [unit for unit in self.battle.units if unit.cell == cell and unit.is_on_board]

    def list_attacks(self, unit: Ship | Wing, pose: Pose | None = None) -> list[Attack]:
        """Return every attack that `unit` can make from `pose`, which defaults to its current pose."""
        battle = self.battle
        targets = gunnery.list_targets(self.battle, unit.seat)
        return [
            attack
            for weapon in gunnery.list_ready_weapons(battle, unit)
            for target in targets
            if (attack := gunnery.build_attack(battle, unit, weapon, target, pose))
        ]

    def update_preview_pose(self, hex_index: HexIndex | None) -> None:
        """Preview the selected unit's move to `hex_index`, if it is a legal destination.

        The pointer's bearing selects the facing. At the center of the hex, the facing with the best attacks
        is used, or the current facing in the unit's own hex.
        """
        self.preview_pose = None
        unit = self.selected_unit
        cell = None if hex_index is None else self.field_shape.to_cell(hex_index)
        if not unit or cell is None or cell not in self.destinations or not self.is_selection_ready:
            return
        facings = self.destinations[cell]
        bearing = self.host.pointer_bearing
        if isinstance(unit, Wing):
            facing = 0
        elif bearing is not None:
            # The bearing is a 30-degree sector. Select the facing closest to the middle of that sector.
            pointer_degrees = 30 * bearing + 15
            facing = min(
                facings,
                key=lambda candidate: abs(
                    (convert_facing_to_degrees(candidate) - pointer_degrees + 180) % 360 - 180
                ),
            )
        elif cell == unit.cell:
            facing = unit.facing
        else:
            facing = max(facings, key=lambda candidate: self._score_pose(unit, (cell, candidate)))
        if cell != unit.cell or (isinstance(unit, Ship) and facing != unit.facing):
            self.preview_pose = cell, facing

    def _score_pose(self, ship: Ship, pose: Pose) -> tuple[float, int]:
        """Return a sort key for `pose`: the mean hits, then how directly it faces the nearest enemy."""
        best_hits_by_weapon: dict[str, float] = {}
        for attack in self.list_attacks(ship, pose):
            best_hits_by_weapon[attack.weapon] = max(
                best_hits_by_weapon.get(attack.weapon, 0), gunnery.compute_mean_hits(attack, self.battle.hits)
            )
        enemies = [enemy for enemy in self.battle.ships if enemy.seat != ship.seat and enemy.is_operational]
        cell, facing = pose
        _, arcs = min(self.field_shape.bearings[enemy.cell - cell] for enemy in enemies)
        return sum(best_hits_by_weapon.values()), -arcs[facing]
