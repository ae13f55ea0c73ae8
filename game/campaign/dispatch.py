"""Executing the commands that every campaign has: edits, orders, batches and reopening."""

from typing import Any

from game.campaign.context import BaseCampaign
from game.campaign.edits import BaseEdit
from game.campaign.orders import BaseBatch, BaseOrder, BaseReopen
from game.campaign.phases import reopen_phase
from game.campaign.views import BaseSeatView, BaseView

type SharedCommand = BaseEdit[Any, Any] | BaseOrder[Any, Any] | BaseBatch[Any] | BaseReopen[Any]


def dispatch_command(campaign: BaseCampaign, view: BaseView, command: SharedCommand) -> None:
    """Validate `command` against `view` and apply it. `validate_permission` must have passed."""
    if isinstance(command, BaseEdit):
        command.execute_edit(campaign, view)
        return
    assert isinstance(view, BaseSeatView)
    if isinstance(command, BaseReopen):
        command.validate_command(view)
        command.apply_command(view)
        reopen_phase(campaign.state, view.own_empire.seat)
    else:
        for order in command.orders if isinstance(command, BaseBatch) else (command,):
            order.execute_order(campaign, view)
