"""A battle harness with fixed ship positions and fixed die rolls, driven by real orders.

Positions are axial (q, r) from the center of the battlefield: q increases east, and r southeast.
"""

import pytest

from game.battle import formatting, gunnery, legal_moves, orders
from game.battle.context import BattleContext
from game.battle.deployment import deploy_fleets
from game.battle.runner import start_battle
from game.battle.ship_factory import ShipFit, build_ship_from_fit
from game.battle.state import BattleStep, Side
from game.errors import UserError
from game.rulesets.skirmish.options import Options

ESCORT, DESTROYER, CRUISER, CAPITAL, DREADNOUGHT = range(5)
NE, E, SE, SW, W, NW = range(6)
SEAT_NAMES = "Red", "Blue", "Green"


class FixedDiceContext(BattleContext):
    """A context whose `fixed_rolls` maps a prefix of a die's purpose to its face.

    By default Red moves first, and every other die rolls 1.
    """

    fixed_rolls = None

    def roll_die(self, *purpose):
        for length in range(len(purpose), 0, -1):
            if purpose[:length] in (self.fixed_rolls or {}):
                return self.fixed_rolls[purpose[:length]]
        return purpose[1] + 1 if purpose[0] == "initiative" else 1


def create_ship_placement(seat, rank, position, facing=E, weapon="fusion", style="sweep", **condition):
    """Return one ship for `BattleHarness`. `condition` overrides attributes of its `Ship`."""
    return build_ship_from_fit(ShipFit(rank, weapon, style), "", seat), position, facing, condition


class BattleHarness:
    def __init__(self, *placements, asteroids=(), campaign=False, captains=(), **options):
        loaded_ships = [loaded_ship for loaded_ship, *_ in placements]
        for index, loaded_ship in enumerate(loaded_ships):
            loaded_ship.ship.name = loaded_ship.ship.name or f"Ship {index}"
        seats = sorted({loaded_ship.ship.seat for loaded_ship in loaded_ships})
        sides = [Side(seat, SEAT_NAMES[seat], *captains[seat : seat + 1]) for seat in seats]
        self.battle = deploy_fleets(sides, loaded_ships, Options(**options), 0, campaign)
        self.ships, self.wings = self.battle.ships, self.battle.wings
        self.stride = 4 * self.battle.radius + 17
        self.battle.asteroids = frozenset(map(self.get_cell, asteroids))
        for ship, (_, position, facing, condition) in zip(self.ships, placements, strict=True):
            ship.cell, ship.facing = self.get_cell(position), facing
            for field, value in condition.items():
                setattr(ship, field, value)
        for wing in self.wings:
            wing.cell = self.ships[wing.carrier].cell
        self.context = FixedDiceContext(self.battle, 0)
        start_battle(self.context)

    def get_cell(self, position):
        q, r = position
        return r * self.stride + q

    def apply_command(self, order):
        orders.execute_order(self.context, order)

    def assert_rejected(self, order, expected_message):
        with pytest.raises(UserError, match=expected_message):
            self.apply_command(order)

    def get_move_destinations(self, ship_index=0):
        """Return the legal facings at each position that the ship at `ship_index` can reach."""
        to_axial = self.battle.battlefield.shape.to_axial
        destinations = legal_moves.find_ship_destinations(self.battle, self.ships[ship_index])
        return {to_axial(cell): set(facings) for cell, facings in destinations.items()}

    def get_attack(self, arm="laser", shooter_index=0, target_index=1):
        return gunnery.build_attack(
            self.battle, self.battle.units[shooter_index], arm, self.battle.units[target_index]
        )

    def count_hits(self, *faces, **attack_arguments):
        return gunnery.count_hits(self.get_attack(**attack_arguments), faces, self.battle.hits)

    def advance_to_step(self, step):
        while self.battle.step is not step:
            default_orders = {BattleStep.FIRE: orders.Fire(), BattleStep.DAMAGE: orders.NextRound()}
            self.apply_command(default_orders.get(self.battle.step, orders.HoldAll()))

    def fire_shots(self, *shots, **other_rolls):
        """Fire only `shots`, each a tuple (shooter index, arm, target index, *faces).

        `other_rolls` fixes the remaining dice, as `purpose=(unit_index, face)`.
        """
        self.advance_to_step(BattleStep.FIRE)
        self.context.fixed_rolls = {
            (shooter_index, arm, die_index): face
            for shooter_index, arm, _, *faces in shots
            for die_index, face in enumerate(faces)
        }
        self.context.fixed_rolls |= {(unit, purpose): face for purpose, (unit, face) in other_rolls.items()}
        while self.battle.step is BattleStep.FIRE:
            for unit in self.battle.units:
                if unit.seat == self.battle.acting:
                    unit.aims = {}
            for shooter_index, arm, target_index, *_ in shots:
                if self.battle.units[shooter_index].seat == self.battle.acting:
                    self.apply_command(orders.Aim(shooter_index, (arm,), target_index))
            self.apply_command(orders.Fire())

    @property
    def log_lines(self):
        return [event.text for event in formatting.build_events(self.context)]
