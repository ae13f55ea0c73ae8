"""Players' battle orders. Validation needs only the battle state, so the UI can run it in advance."""

from game.battle import gunnery, legal_moves, rounds
from game.battle.context import BattleContext
from game.battle.geometry import FACING_NAMES, Cell
from game.battle.rule_data import BATTLE_RULES, WeaponKind
from game.battle.runner import BattleRunner
from game.battle.state import Battle, BattleStep, Ship, Side, Wing
from game.engine.commands import Authority, BaseCommand, Permission
from game.engine.seats import DIFFICULTY_LEVELS, HUMAN
from game.errors import require
from game.text import format_count, format_list

# The AI level that auto-resolves a battle, and takes over from a human player.
DEFAULT_CAPTAIN = "hard"


class BattleOrder(BaseCommand, frozen=True):
    """The base class of commands given during a battle. By default only the acting side gives one."""

    permission = Permission.OWN_SEAT

    def get_authority(self, view: Battle) -> Authority:
        return self.get_board_authority(tuple(side.seat for side in view.sides), view)

    def get_board_authority(self, battle_seats: tuple[int, ...], battle: Battle | None) -> Authority:
        """Return who may give this order among `battle_seats`. `battle` is None until it is deployed."""
        if self.permission is not Permission.OWN_SEAT:
            return Authority(self.permission, battle_seats)
        if battle is None or battle.get_side(battle.acting).is_computer_empire:
            # The acting side is not known yet, or has no player.
            return Authority(Permission.EVERY_SIDE, battle_seats)
        return Authority(self.permission, battle_seats, (battle.acting,))

    def validate_command(self, battle: Battle) -> None:
        """Raise UserError if this order is illegal in `battle`."""
        require(battle.step is not BattleStep.OVER, "The battle is over.")

    def apply_command(self, runner: BattleRunner) -> None:
        """Apply this order to `runner.battle`. `validate_command` must have passed."""


def execute_order(context: BattleContext, order: BattleOrder) -> None:
    """Validate and apply `order`, then run the computer's sides until a human must act."""
    order.validate_command(context.battle)
    runner = BattleRunner(context)
    order.apply_command(runner)
    runner.run_until_prompt()


def _require_own_unit(battle: Battle, unit_index: int) -> Ship | Wing:
    require(
        0 <= unit_index < len(battle.units) and battle.units[unit_index].is_operational,
        "That is out of the fight.",
    )
    unit = battle.units[unit_index]
    require(unit.seat == battle.acting, f"It is the turn of {battle.get_side(battle.acting).name}.")
    return unit


def _require_unmoved_unit(battle: Battle, unit_index: int) -> Ship | Wing:
    require(battle.step in (BattleStep.MOVE, BattleStep.WINGS), "Moving is over for this round.")
    unit = _require_own_unit(battle, unit_index)
    require(unit.came_from is None, f"{unit.name} has moved this round.")
    require(isinstance(unit, Ship) == (battle.step is BattleStep.MOVE), "Wings move after all the ships.")
    return unit


def _require_controllable_side(battle: Battle, seat: int) -> Side:
    require(battle.step is not BattleStep.OVER, "The battle is over.")
    require(
        seat in battle.get_active_seats() and not battle.get_side(seat).conceded,
        "That side is out of the fight.",
    )
    require(not battle.get_side(seat).is_computer_empire, "The computer plays this empire.")
    return battle.get_side(seat)


class Move(BattleOrder, frozen=True):
    """Move a unit. Its current cell and facing hold position; a cell off the board disengages it."""

    unit_index: int
    cell: Cell
    facing: int = 0

    def validate_command(self, battle: Battle) -> None:
        unit = _require_unmoved_unit(battle, self.unit_index)
        if isinstance(unit, Wing):
            require(self.cell in battle.battlefield.shape.cell_set, "A wing leaves only with its carrier.")
            require(
                self.cell in legal_moves.list_wing_destinations(battle, unit),
                f"A wing moves {BATTLE_RULES.wing_move} hexes.",
            )
            return
        require(self.cell == unit.cell or self.cell not in battle.occupied_cells, "One ship to a hex.")
        facings = legal_moves.find_ship_destinations(battle, unit).get(self.cell, [])
        require(
            facings,
            f"{unit.name} cannot get there. It moves {format_count(unit.move, 'hex', 'hexes')}, "
            "with one turn or side-slip for each.",
        )
        require(
            self.facing in facings,
            f"There it can face only {format_list(FACING_NAMES[facing] for facing in facings)}.",
        )

    def apply_command(self, runner: BattleRunner) -> None:
        rounds.move_unit(runner.context, runner.battle.units[self.unit_index], self.cell, self.facing)


class AutoMove(BattleOrder, frozen=True):
    """Let the AI move one unit. It never withdraws the unit from the battle."""

    unit_index: int

    def validate_command(self, battle: Battle) -> None:
        _require_unmoved_unit(battle, self.unit_index)

    def apply_command(self, runner: BattleRunner) -> None:
        unit = runner.battle.units[self.unit_index]
        rounds.move_unit(runner.context, unit, *runner.get_ai(unit.seat).choose_move(unit))


class HoldAll(BattleOrder, frozen=True):
    """Hold position with all of the acting side's unmoved units."""

    def validate_command(self, battle: Battle) -> None:
        require(battle.step in (BattleStep.MOVE, BattleStep.WINGS), "Moving is over for this round.")

    def apply_command(self, runner: BattleRunner) -> None:
        for unit in rounds.list_unmoved_units(runner.battle, runner.battle.acting):
            unit.came_from = unit.cell
        rounds.end_activation(runner.context)


class DeclareJump(BattleOrder, frozen=True):
    """Declare or cancel a jump before moving. A jumping ship cannot fire, and leaves if it survives."""

    unit_index: int
    jumping: bool = True

    def validate_command(self, battle: Battle) -> None:
        ship = _require_unmoved_unit(battle, self.unit_index)
        require(isinstance(ship, Ship) and ship.can_jump, f"{ship.name} cannot jump.")

    def apply_command(self, runner: BattleRunner) -> None:
        runner.battle.ships[self.unit_index].jumping = self.jumping


class Aim(BattleOrder, frozen=True):
    """Aim `weapons` at the unit `target_index`, or hold their fire if that is None."""

    unit_index: int
    weapons: tuple[WeaponKind, ...]
    target_index: int | None

    def validate_command(self, battle: Battle) -> None:
        require(battle.step is BattleStep.FIRE, "Targets are chosen after everything has moved.")
        unit = _require_own_unit(battle, self.unit_index)
        ready_weapons = gunnery.list_ready_weapons(battle, unit)
        require(
            ready_weapons and set(self.weapons) <= set(ready_weapons),
            f"{unit.name} cannot fire that this round.",
        )
        if self.target_index is None:
            return
        targets = {target.index: target for target in gunnery.list_targets(battle, unit.seat)}
        require(self.target_index in targets, "Only enemy ships, hulks and wings can be fired at.")
        target = targets[self.target_index]
        require(
            self.weapons
            and all(gunnery.build_attack(battle, unit, weapon, target) for weapon in self.weapons),
            f"{target.name} is out of range, or not a target for that weapon.",
        )

    def apply_command(self, runner: BattleRunner) -> None:
        aims = runner.battle.units[self.unit_index].aims
        for weapon in self.weapons:
            if self.target_index is None:
                aims.pop(weapon, None)
            else:
                aims[weapon] = self.target_index


class Fire(BattleOrder, frozen=True):
    """Confirm the acting side's targets. The dice are rolled once every side has confirmed."""

    def validate_command(self, battle: Battle) -> None:
        require(battle.step is BattleStep.FIRE, "Fire comes after everything has moved.")

    def apply_command(self, runner: BattleRunner) -> None:
        rounds.end_activation(runner.context)


class NextRound(BattleOrder, frozen=True):
    """Start the next round after the damage step."""

    permission = Permission.ANY_SIDE

    def validate_command(self, battle: Battle) -> None:
        require(battle.step is BattleStep.DAMAGE, "The round is not over.")

    def apply_command(self, runner: BattleRunner) -> None:
        rounds.begin_round(runner.context)


class AssignCaptains(BattleOrder, frozen=True):
    """Assign sides to human or computer control. `captains` maps each seat to a player kind."""

    captains: dict[int, str]

    def get_board_authority(self, battle_seats: tuple[int, ...], battle: Battle | None) -> Authority:
        return Authority(self.permission, battle_seats, tuple(self.captains))

    def validate_command(self, battle: Battle) -> None:
        for seat, captain in self.captains.items():
            _require_controllable_side(battle, seat)
            require(captain in (HUMAN, *DIFFICULTY_LEVELS), f"There is no captain '{captain}'.")

    def apply_command(self, runner: BattleRunner) -> None:
        for seat, captain in self.captains.items():
            runner.battle.get_side(seat).captain = captain
        runner.battle.is_auto_resolving = False


class AutoResolve(BattleOrder, frozen=True):
    """Let the AI play every side to the end.

    A very large battle pauses with `is_auto_resolving` still set, and this order must be repeated.
    """

    permission = Permission.EVERY_SIDE

    def apply_command(self, runner: BattleRunner) -> None:
        runner.battle.is_auto_resolving = True
        for side in runner.battle.sides:
            if side.captain == HUMAN or side.is_computer_empire:
                side.captain = DEFAULT_CAPTAIN


class StopAutoResolve(BattleOrder, frozen=True):
    """Stop a running auto-resolve at the end of the current round."""

    permission = Permission.ANY_SIDE

    def apply_command(self, runner: BattleRunner) -> None:
        runner.battle.is_auto_resolving = False


class Concede(BattleOrder, frozen=True):
    """Concede the battle for `seat`."""

    seat: int

    def get_board_authority(self, battle_seats: tuple[int, ...], battle: Battle | None) -> Authority:
        return Authority(self.permission, battle_seats, (self.seat,))

    def validate_command(self, battle: Battle) -> None:
        _require_controllable_side(battle, self.seat)
        require(battle.list_opponents(self.seat), "Its enemies have all conceded already.")

    def apply_command(self, runner: BattleRunner) -> None:
        rounds.concede_battle(runner.context, runner.battle.get_side(self.seat))


BATTLE_ORDER_TYPES = (
    *(Move, AutoMove, HoldAll, DeclareJump, Aim, Fire, NextRound),
    *(AssignCaptains, AutoResolve, StopAutoResolve, Concede),
)
