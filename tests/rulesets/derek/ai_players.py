"""Helpers for campaigns with AI players."""

from game.engine.events import PUBLIC
from game.match.seats import find_pending_computer
from game.rulesets.derek.ai import suggest_orders
from game.rulesets.derek.order_execution import Batch
from tests.rulesets.derek.harness import RULES


def choose_ai_command(game):
    viewer = find_pending_computer(game.status) or PUBLIC
    return viewer, RULES.choose_command(game.get_view(viewer))


def apply_suggested_orders(game, seat, kind="hard"):
    """Apply and return the orders that an AI of `kind` suggests for `seat`, without finishing the phase."""
    orders = suggest_orders(game.get_view(seat), kind)
    if orders:
        game.apply_command(seat, Batch(orders))
    return orders
