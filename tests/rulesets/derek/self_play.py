"""A seeded random player that uses every command and sees only views.

while not game.status.is_over:
    game.apply_command(*choose_random_command(rng, game.get_view, game.status))
"""

from msgspec.structs import replace

from game.battle.orders import AutoResolve
from game.battle.resolution import AcceptResult, EnterResult, LeaveBoard, PlayOnBoard
from game.battle.result import Fate, ShipResult
from game.battle.state import BattleStep
from game.engine.events import PUBLIC, Viewer
from game.rulesets.derek.ai import random_orders as random_baseline
from game.rulesets.derek.ai.random_orders import choose_item
from game.rulesets.derek.catalog import AddDesign, ImportDesigns
from game.rulesets.derek.fleets import RenameFleet
from game.rulesets.derek.setup import BuyFleet
from game.rulesets.derek.ships import RenameShip
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EndTurn, EnterDice, Reopen
from game.rulesets.derek.yards import CancelRefit, OrderRefit, get_refit_allowance
from game.ships.designs import Consumable, Design, SizeClass
from tests.battle import random_orders

# The list is short so that rivals often choose the same name.
CANDIDATE_NAMES = ("Valiant", "Valiant II", "Night Heron", "Ærø", "Sol <Prime>")


def choose_random_command(rng, get_view, status, finish_probability=0.15):
    """Return a viewer and a valid command for it.

    `finish_probability` is the chance of giving the default order, which leads to finishing the phase.
    """
    public_view = get_view(PUBLIC)
    if public_view.die_requests:
        return PUBLIC, EnterDice(tuple(rng.randint(1, sides) for sides, _ in public_view.die_requests))
    if public_view.phase is Phase.RESOLUTION:
        combatant_groups = [seats for seats in status.pending_seats if seats]
        if not any(contact.has_pending_battle for contact in public_view.contacts):
            return PUBLIC, EndTurn()
        viewer = Viewer(rng.choice(combatant_groups))
        view = get_view(viewer)
        own_sheets = [sheet for sheet in view.battles if sheet.seats == viewer.seats]
        return viewer, choose_battle_command(rng, view, rng.choice(own_sheets))
    if public_view.finished_seats and rng.random() < 0.02:
        return Viewer((rng.choice(public_view.finished_seats),)), Reopen()
    viewer = Viewer(rng.choice(status.pending_seats))
    return viewer, choose_valid_order(rng, get_view(viewer), finish_probability)


def choose_valid_order(rng, view, finish_probability=0.15):
    return random_baseline.choose_valid_order(
        rng, view, GENERATOR_WEIGHTS_BY_PHASE[view.phase], finish_probability
    )


def generate_candidate_order(rng, view, phase=None):
    generator_weights = GENERATOR_WEIGHTS_BY_PHASE.get(phase or view.phase, _COMMON_GENERATOR_WEIGHTS)
    return random_baseline.create_random_order(rng, view, generator_weights)


def choose_battle_command(rng, view, sheet):
    board = view.boards.get(sheet.hex_index)
    hex_index = sheet.hex_index
    if not board:
        return generate_battle_result(rng, sheet) if rng.random() < 0.6 else PlayOnBoard(hex_index)
    if not board.is_joined and rng.random() < 0.1:
        return LeaveBoard(hex_index)
    if board.step is not BattleStep.OVER:
        return PlayOnBoard(
            hex_index, AutoResolve() if rng.random() < 0.3 else random_orders.choose_valid_order(rng, board)
        )
    results = AcceptResult(hex_index).build_results(view)
    struck_ship_ids = [
        ship_id
        for ship_id, result in results.items()
        if result.captor not in (None, *view.computers) and not result.hulk
    ]
    return AcceptResult(hex_index, frozenset(struck_ship_ids[: rng.randrange(2)]))


def generate_battle_result(rng, sheet):
    results = {}
    for ship in sheet.ships:
        fate = rng.choices(list(Fate), (8, 2, 2 if ship.can_jump else 0, 2, 0.5, 2))[0]
        has_struck = fate is Fate.STRUCK
        results[ship.id] = ShipResult(
            fate,
            ship.hull if fate is Fate.DESTROYED else rng.randrange(ship.hull),
            tuple(rng.randint(0, remaining_count) for remaining_count in ship.consumables),
            rng.choice([seat for seat in sheet.seats if seat != ship.seat]) if has_struck else None,
            has_struck and rng.random() < 0.3,
        )
    return EnterResult(sheet.hex_index, results)


def _generate_add_design_order(rng, view):
    mass = rng.choice((4, 20, 49, 50, 100, 300))
    return AddDesign(
        Design(
            f"Mark {rng.randrange(1000)}",
            mass,
            cost=mass * 2 + rng.randrange(40),
            hull=mass // 4 + 1,
            cargo=rng.choice((0, 10)),
            ftl=rng.random() < 0.9,
            armed=rng.random() < 0.8,
            base=rng.random() < 0.2,
            consumables=rng.choice(((), (Consumable("missiles", 4, 6),))),
            weasel=rng.choice((None, None, SizeClass.CRUISER)),
            sensors=rng.choice(("none", "standard", "superior")),
            ecm=rng.random() < 0.3,
        )
    )


def _generate_refit_order(rng, view):
    ship = choose_item(rng, view.own_empire.list_active_ships())
    current_design = view.own_empire.get_design(ship)
    max_points = get_refit_allowance(ship) + 1
    design = replace(
        current_design,
        hull=current_design.hull + rng.randint(-2, 2),
        cargo=rng.choice((current_design.cargo, 0, 2)),
        consumables=rng.choice((current_design.consumables, current_design.consumables[1:])),
    )
    return OrderRefit(ship.id, design, rng.randint(0, max_points), rng.randint(0, max_points))


# Orders that the "random" baseline player never gives, with their weights.
_COMMON_GENERATOR_WEIGHTS = {
    _generate_add_design_order: 0.3,
    lambda rng, view: ImportDesigns(
        (_generate_add_design_order(rng, view).design, *view.own_empire.designs.values())
    ): 0.1,
    lambda rng, view: RenameShip(
        choose_item(rng, view.own_empire.list_ships()).id, rng.choice(CANDIDATE_NAMES)
    ): 1,
    lambda rng, view: RenameFleet(
        choose_item(rng, view.own_empire.fleets).id, rng.choice(CANDIDATE_NAMES)
    ): 0.3,
}
GENERATOR_WEIGHTS_BY_PHASE = {
    phase: {**generator_weights, **_COMMON_GENERATOR_WEIGHTS}
    for phase, generator_weights in random_baseline.ORDER_FACTORIES.items()
}
GENERATOR_WEIGHTS_BY_PHASE[Phase.ECONOMIC] |= {
    _generate_refit_order: 3,
    lambda rng, view: CancelRefit(
        choose_item(rng, (ship for ship in view.own_empire.list_ships() if ship.refit)).id
    ): 1,
}
GENERATOR_WEIGHTS_BY_PHASE[Phase.SET_UP][
    lambda rng, view: BuyFleet({choose_item(rng, view.own_empire.catalog): rng.randrange(30)})
] = 1
