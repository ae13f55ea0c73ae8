"""The AI's choice to engage, stand off or withdraw, by win probability and the value of the hex."""

from collections.abc import Iterator

from game.battle.estimate import SCANNED_STEEPNESS, estimate_win_probability
from game.campaign.orders import get_validation_error
from game.maps.hexes import HexIndex
from game.rulesets.derek.ai.estimate import estimate_scanned_power, estimate_ship_power
from game.rulesets.derek.ai.situation import POINTS_PER_SYSTEM, Situation
from game.rulesets.derek.commands import Order
from game.rulesets.derek.contacts import Declare, list_undeclared_hexes
from game.rulesets.derek.empire import Declaration

# The fractions of their power that the loser and the winner of a battle lose.
_LOSER_LOSS_FRACTION, _WINNER_LOSS_FRACTION = 0.8, 0.25


def _rank_declarations(situation: Situation, hex_index: HexIndex) -> list[Declaration]:
    """Return the acceptable declarations at `hex_index`, best first."""
    own_empire = situation.own_empire
    own_power = sum(estimate_ship_power(own_empire, ship) for ship in own_empire.list_active_ships(hex_index))
    enemy_powers = sorted(
        estimate_scanned_power(scan.classes, situation.view.options) for scan in own_empire.scans[hex_index]
    )
    enemy_power = (enemy_powers[-1] + sum(enemy_powers[:-1]) / 2) * situation.sample_noise_factor()
    win_probability = estimate_win_probability(own_power, enemy_power, SCANNED_STEEPNESS)
    hex_points = sum(situation.evaluate_hex(hex_index)) * POINTS_PER_SYSTEM
    hex_points *= 1 if situation.view.options.withdrawal_yields else 0.55
    # Ships lose their value as the turn limit approaches.
    ship_weight = min(1, (situation.remaining_turns - 1) / 4)
    victory_gain = hex_points + ship_weight * (
        _LOSER_LOSS_FRACTION * enemy_power / len(situation.rival_seats)
        - _WINNER_LOSS_FRACTION * min(own_power, enemy_power)
    )
    expected_loss = (1 - win_probability) * ship_weight * _LOSER_LOSS_FRACTION * own_power
    if win_probability * victory_gain > expected_loss:
        return [Declaration.ENGAGE, Declaration.STAND_OFF]
    # Unarmed ships risk nothing by staying: if attacked, they jump before they are in range.
    if not own_power:
        return [Declaration.STAND_OFF]
    return [Declaration.WITHDRAW, Declaration.STAND_OFF]


def generate_declarations(situation: Situation) -> Iterator[Order]:
    """Yield the best valid declaration at each undeclared contact."""
    view = situation.view
    for hex_index in list_undeclared_hexes(view):
        orders = (Declare(hex_index, declaration) for declaration in _rank_declarations(situation, hex_index))
        yield next(order for order in orders if not get_validation_error(view, order))
