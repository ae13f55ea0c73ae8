"""The round sequence (ion repair, initiative, ship moves, wing moves, fire) and the end of a battle."""

from collections.abc import Sequence
from itertools import count

from game.battle.context import BattleContext
from game.battle.damage import resolve_fire
from game.battle.geometry import Cell
from game.battle.rule_data import BATTLE_RULES
from game.battle.state import Battle, BattleStep, Incident, Ship, ShipStatus, Side, Wing


def _record_fleet_points(battle: Battle) -> None:
    for side in battle.sides:
        side.points_history.append(sum(ship.points for ship in battle.list_active_ships(side.seat)))


def begin_round(context: BattleContext) -> None:
    """Start the next round: roll ion repairs and initiative, and activate the first side."""
    battle = context.battle
    _record_fleet_points(battle)
    battle.round += 1
    battle.fire = []
    for unit in battle.units:
        unit.came_from = None
    for ship in battle.ships:
        if ship.ion_hits:
            faces = tuple(context.roll_die(ship.index, "repair", hit) for hit in range(ship.ion_hits))
            ship.ion_hits = sum(face < BATTLE_RULES.min_repair_face for face in faces)
            context.log_entry(Incident("repairs", ship.index, faces, ship.ion_hits))
    _roll_initiative(context)
    battle.step = BattleStep.MOVE
    _activate_next_side(context, battle.sides)


def _roll_initiative(context: BattleContext) -> None:
    """Sort the sides by initiative roll, lowest first. Tied sides reroll among themselves."""
    battle = context.battle
    active_seats = battle.get_active_seats()
    rolls: dict[int, tuple[int, ...]] = dict.fromkeys(sorted(active_seats), ())
    tied_seats = list(rolls)
    for attempt in count():
        for seat in tied_seats:
            rolls[seat] += (context.roll_die("initiative", seat, attempt),)
        tied_seats = [seat for seat in tied_seats if list(rolls.values()).count(rolls[seat]) > 1]
        if not tied_seats:
            break
    battle.sides.sort(key=lambda side: rolls.get(side.seat, (7,)))
    for position, side in enumerate(battle.sides[: len(rolls)]):
        context.log_entry(Incident("initiative", side.seat, rolls[side.seat], position))


def list_unmoved_units(battle: Battle, seat: int) -> list[Ship] | list[Wing]:
    """Return the ships or wings of `seat` that have not yet moved in the current step."""
    if battle.step is BattleStep.MOVE:
        return [ship for ship in battle.list_active_ships(seat) if ship.came_from is None]
    return [
        wing
        for wing in battle.list_active_wings(seat)
        if wing.came_from is None and battle.step is BattleStep.WINGS
    ]


def _has_decision(battle: Battle, side: Side) -> bool:
    units: Sequence[Ship | Wing] = battle.wings if battle.step is BattleStep.WINGS else battle.ships
    is_fire_step = battle.step is BattleStep.FIRE
    return not side.conceded and any(
        unit.seat == side.seat and (is_fire_step or unit.came_from is None) and unit.is_operational
        for unit in units
    )


def _activate_next_side(context: BattleContext, sides: Sequence[Side]) -> None:
    """Activate the first of `sides` that has a decision. If none has, advance to the next step."""
    battle = context.battle
    for side in sides:
        if _has_decision(battle, side):
            battle.acting = side.seat
            return
    if battle.step is BattleStep.FIRE:
        _end_round(context)
    else:
        battle.step = BattleStep.WINGS if battle.step is BattleStep.MOVE else BattleStep.FIRE
        for wing in battle.wings:
            if battle.ships[wing.carrier].jumping:  # The wing is about to be recalled.
                wing.came_from = wing.cell
        _activate_next_side(context, battle.sides)


def end_activation(context: BattleContext) -> None:
    """Activate the next side, after the acting side has moved a unit or confirmed its targets."""
    battle = context.battle
    next_index = next(position for position, side in enumerate(battle.sides, 1) if side.seat == battle.acting)
    if battle.step is BattleStep.MOVE:
        _activate_next_side(context, battle.sides[next_index:] + battle.sides[:next_index])
    elif battle.step is BattleStep.WINGS:
        # A side moves all its wings before the next side moves any.
        _activate_next_side(context, battle.sides[next_index - 1 :])
    else:
        _activate_next_side(context, battle.sides[next_index:])


def move_unit(context: BattleContext, unit: Ship | Wing, cell: Cell, facing: int) -> None:
    """Move `unit` to `cell` without validation, and end the activation. Off the board, it disengages."""
    occupied_cells = context.battle.occupied_cells
    origin = unit.cell
    unit.came_from, unit.cell = origin, cell
    if isinstance(unit, Ship):
        unit.facing = facing
        occupied_cells.remove(origin)
        occupied_cells.add(cell)
        if cell not in context.battle.battlefield.shape.cell_set:
            context.deactivate_ship(unit, ShipStatus.DISENGAGED)
            context.log_entry(Incident("disengages", unit.index))
            if _end_battle_if_decided(context):
                return
    end_activation(context)


def concede_battle(context: BattleContext, side: Side) -> None:
    """Concede for `side`, whose ships disengage, strike or jump.

    In a campaign, conceding neither avoids a round of fire once battle is joined, nor lets ships stay in the
    system.
    """
    battle = context.battle
    side.conceded = True
    context.log_entry(Incident("concedes", side.seat))
    strongest_opponent = max(
        battle.list_opponents(side.seat),
        key=lambda seat: sum(ship.points for ship in battle.list_active_ships(seat)),
    )
    for ship in battle.list_active_ships(side.seat):
        if not battle.campaign:
            context.deactivate_ship(ship, ShipStatus.DISENGAGED)
        elif not ship.can_jump:
            ship.captor = strongest_opponent
            context.deactivate_ship(ship, ShipStatus.STRUCK)
        elif not (battle.is_joined or battle.pursuit):
            context.deactivate_ship(ship, ShipStatus.LEFT_BY_FTL)
        else:
            ship.jumping, ship.aims = True, {}
    for wing in battle.list_active_wings(side.seat):
        wing.recalled, wing.aims = True, {}
    if (
        not _end_battle_if_decided(context)
        and battle.step is not BattleStep.DAMAGE
        and battle.acting == side.seat
    ):
        end_activation(context)


def _end_round(context: BattleContext) -> None:
    battle = context.battle
    resolve_fire(context)
    battle.step = BattleStep.DAMAGE
    # A declared jump is canceled if the side has no opponents left and has not conceded.
    retreating_seats = {
        side.seat for side in battle.sides if side.conceded or battle.list_opponents(side.seat)
    }
    for ship in battle.ships:
        if ship.jumping and ship.seat in retreating_seats:
            context.deactivate_ship(ship, ShipStatus.LEFT_BY_FTL)
            jump = Incident("jumps", ship.index)
            battle.fire.append(jump)
            context.log_entry(jump)
        ship.jumping = False
    # If no armed unit remains, further rounds cannot change the result.
    is_stalemate = not any(unit.weapon and unit.is_operational for unit in battle.units)
    if not _end_battle_if_decided(context) and (is_stalemate or battle.round >= BATTLE_RULES.last_round):
        for ship in battle.ships:
            if ship.is_operational:
                context.deactivate_ship(ship, ShipStatus.DISENGAGED)
        _end_battle_if_decided(context)


def _end_battle_if_decided(context: BattleContext) -> bool:
    """Recall the wings of sides without ships, and end the battle if it is decided. Return True if so."""
    battle = context.battle
    active_seats = battle.get_active_seats()
    for wing in battle.wings:
        wing.recalled |= wing.seat not in active_seats
    if len(active_seats) > 1 and not all(battle.get_side(seat).conceded for seat in active_seats):
        return False
    for side in battle.sides:
        # A side that has conceded cannot hold the field, even if all other sides have left.
        if side.conceded:
            for ship in battle.list_active_ships(side.seat):
                context.deactivate_ship(ship, ShipStatus.LEFT_BY_FTL)
    active_seats = battle.get_active_seats()
    battle.step = BattleStep.OVER
    battle.is_auto_resolving = False
    battle.held_by = min(active_seats, default=None)
    _record_fleet_points(battle)
    context.log_entry(Incident("ends", battle.held_by))
    return True
