"""Planet transfers between players, which require both an offer and an acceptance."""

from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.commands import Order, require_own_planet
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView


class _TransferOrder(Order, frozen=True):
    allowed_steps = Step.ORDERS, Step.ASSAULTS, Step.ECONOMICS
    wrong_step_message = (
        "Planets are offered and accepted along with your other orders, once the campaign has begun."
    )

    hex_index: HexIndex


class OfferPlanet(_TransferOrder, frozen=True):
    """Offer a planet to `recipient` until it is accepted. A `recipient` of None withdraws the offer."""

    recipient: int | None

    def validate_command(self, view: SeatView) -> None:
        require_own_planet(view, self.hex_index, "You can transfer only your own planets")
        rival_seats = set(range(len(view.names))) - {view.own_empire.seat, *view.eliminated_seats}
        require(
            self.recipient is None or self.recipient in rival_seats,
            "A planet is transferred to another empire still in the game.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        planet_name = view.get_hex_name(self.hex_index)
        if self.recipient is None:
            view.own_empire.offers.pop(self.hex_index, None)
            return [view.create_private_event(f"{planet_name} is no longer on offer.", self.hex_index)]
        view.own_empire.offers[self.hex_index] = self.recipient
        return [
            view.create_private_event(
                f"Offered {planet_name}, with its garrison, to {view.names[self.recipient]}.", self.hex_index
            )
        ]


class AcceptPlanet(_TransferOrder, frozen=True):
    """Accept or decline a planet.

    The acceptance may precede the offer, so that a transfer agreed in person takes no extra phase.
    """

    is_accepted: bool = True

    def validate_command(self, view: SeatView) -> None:
        require(
            self.hex_index in view.owners and not view.is_own_planet(self.hex_index),
            "Only another empire's planet can be given to you.",
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        own_empire = view.own_empire
        own_empire.accepts = [hex_index for hex_index in own_empire.accepts if hex_index != self.hex_index]
        if self.is_accepted:
            own_empire.accepts.append(self.hex_index)
        verb = "will" if self.is_accepted else "will not"
        text = f"You {verb} accept {view.get_hex_name(self.hex_index)}."
        return [view.create_private_event(text, self.hex_index)]


def execute_transfers(campaign: Campaign) -> None:
    """Transfer each planet that is both offered and accepted, and notify recipients of new offers."""
    state, get_hex_name = campaign.state, campaign.starmap.get_hex_name
    offers = [
        (hex_index, empire.seat, recipient)
        for empire in campaign.active_empires
        for hex_index, recipient in empire.offers.items()
    ]
    for hex_index, owner, recipient in offers:
        if hex_index in state.empires[recipient].accepts:
            campaign.transfer_planet(hex_index, recipient, state.troops[hex_index])
            campaign.log_event(
                None,
                f"{state.names[owner]} transfers {get_hex_name(hex_index)} to {state.names[recipient]}.",
                hex_index,
                "warn",
            )
        elif hex_index not in state.empires[recipient].offered:
            campaign.log_event(
                (recipient,), f"{state.names[owner]} offers you {get_hex_name(hex_index)}.", hex_index, "good"
            )
            campaign.cancel_standby(recipient)
    for empire in state.empires:
        empire.offered = {
            hex_index: owner
            for hex_index, owner, recipient in offers
            if recipient == empire.seat and state.owners[hex_index] == owner
        }
