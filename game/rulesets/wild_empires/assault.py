"""Orders that attack a planet. They take effect immediately, and their effect on the planet is public."""

from random import Random

from game.engine.dice import derive_seed
from game.engine.events import Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import bombardment, invasion, planets
from game.rulesets.wild_empires.bombardment import DUG_IN_TROOPS, BombardmentResult, LossesByShip
from game.rulesets.wild_empires.campaign import Campaign
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.empire import AssaultPlan, Ship, adjust_troops_aboard, count_troops
from game.rulesets.wild_empires.state import Step
from game.rulesets.wild_empires.view import SeatView
from game.text import format_count, format_list

PLAN_DESCRIPTIONS = {
    AssaultPlan.HOLD: "leave it alone",
    AssaultPlan.BOMBARD: "bombard it each phase",
    AssaultPlan.STORM: "bombard it, and land as soon as the troops are enough",
    AssaultPlan.REDUCE: "bombard it down to the last 100, and then land",
}


def is_landing_blocked(view: SeatView, hex_index: HexIndex) -> bool:
    """Return whether an enemy force holds the sector. One that retreated or was captured there does not."""
    return any(
        (hex_index, force.seat) not in view.displaced_forces for force in view.list_rival_forces(hex_index)
    )


def can_bombard(view: SeatView, hex_index: HexIndex) -> bool:
    """Return whether the planet is open to bombardment, which any enemy ship in the sector prevents."""
    return (
        view.troops[hex_index] > DUG_IN_TROOPS
        and hex_index not in (*view.bombarded, *view.invaded)
        and not view.list_rival_forces(hex_index)
    )


def can_capture(view: SeatView, hex_index: HexIndex) -> bool:
    """Return whether landing every troop aboard would take the besieged planet now."""
    troop_count = count_troops(view.own_empire.list_ships_at(hex_index))
    return hex_index not in view.invaded and troop_count >= invasion.compute_required_troops(view, hex_index)


def list_besieged_planets(view: SeatView) -> list[HexIndex]:
    """Return the other empires' and neutral planets where this empire has ships and may land."""
    return [
        hex_index
        for hex_index in view.own_empire.group_ships_by_hex()
        if hex_index in view.classes
        and not view.is_own_planet(hex_index)
        and not is_landing_blocked(view, hex_index)
    ]


def has_assault_options(view: SeatView, hex_index: HexIndex) -> bool:
    """Return whether the viewer's ships at `hex_index` can still bombard or land in this phase."""
    ships = view.own_empire.list_ships_at(hex_index)
    is_bombardment_possible = can_bombard(view, hex_index) and any(
        bombardment.count_attack_dice(view.own_empire, ship) for ship in ships
    )
    return bool(is_bombardment_possible or (hex_index not in view.invaded and count_troops(ships)))


def list_undecided_sieges(view: SeatView) -> list[HexIndex]:
    """Return the besieged planets that need an order: those with no plan and a ship with no route."""
    return [
        hex_index
        for hex_index in list_besieged_planets(view)
        if hex_index not in view.own_empire.plans
        and has_assault_options(view, hex_index)
        and not all(ship.route for ship in view.own_empire.list_ships_at(hex_index))
    ]


def _is_landing_planned(view: SeatView, hex_index: HexIndex) -> bool:
    """Return whether the planet's plan calls for a landing as soon as the troops are enough."""
    plan = view.own_empire.plans.get(hex_index)
    if plan is not AssaultPlan.REDUCE:
        return plan is AssaultPlan.STORM
    ships = view.own_empire.list_ships_at(hex_index)
    return view.troops[hex_index] <= DUG_IN_TROOPS or not bombardment.select_bombarding_ships(
        view, hex_index, view.own_empire, ships
    )


def list_winning_invasions(view: SeatView) -> list[HexIndex]:
    """Return the planets that a landing would take now, except those whose plan is to wait."""
    return [
        hex_index
        for hex_index in list_besieged_planets(view)
        if can_capture(view, hex_index)
        and (hex_index not in view.own_empire.plans or _is_landing_planned(view, hex_index))
    ]


class SetPlan(Order, frozen=True):
    """Set the standing plan for `hex_index`, or clear it if `plan` is None.

    A plan lasts until the planet changes owner, or until the empire has no ship there or routed there.
    """

    allowed_steps = Step.ORDERS, Step.ASSAULTS
    wrong_step_message = "Plans are made in a movement and combat phase."

    hex_index: HexIndex
    plan: AssaultPlan | None

    def validate_command(self, view: SeatView) -> None:
        require(self.hex_index in view.classes, "There is no planet there.")
        require(
            not view.is_own_planet(self.hex_index), f"{view.get_hex_name(self.hex_index)} is yours already."
        )

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.plans.pop(self.hex_index, None)
        if self.plan:
            view.own_empire.plans[self.hex_index] = self.plan
        description = PLAN_DESCRIPTIONS[self.plan] if self.plan else "ask for orders"
        return [
            view.create_private_event(
                f"At {view.get_hex_name(self.hex_index)} your ships will {description}.", self.hex_index
            )
        ]


class Assault(Order, frozen=True):
    """The base class of orders that attack the planet at `hex_index`."""

    allowed_steps = (Step.ASSAULTS,)
    wrong_step_message = "Bombardment and landings come after the moves and space battles of a phase."

    hex_index: HexIndex

    def validate_command(self, view: SeatView) -> None:
        require(self.hex_index in view.classes, "There is no planet there.")
        planet_name = view.get_hex_name(self.hex_index)
        require(not view.is_own_planet(self.hex_index), f"{planet_name} is yours already.")
        require(view.own_empire.list_ships_at(self.hex_index), f"You have no ships at {planet_name}.")
        require(
            self.hex_index not in view.invaded,
            f"Troop combat ends the combat step, and {planet_name} has had its own.",
        )


class Bombard(Assault, frozen=True):
    """Bombard a planet with the ships whose IDs are `ships`."""

    ships: tuple[int, ...]
    # Set if the players rolled the bombardment themselves, by their own tactical rules.
    damage: int | None = None
    losses: LossesByShip = {}

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        own_empire = view.own_empire
        planet_name = view.get_hex_name(self.hex_index)
        require(
            not view.list_rival_forces(self.hex_index),
            f"Bombardment needs a sector free of enemy ships, and {planet_name} is not.",
        )
        require(
            self.hex_index not in view.bombarded,
            f"A planet is bombarded once a phase, and {planet_name} has been.",
        )
        require(
            view.troops[self.hex_index] > DUG_IN_TROOPS,
            f"The last {DUG_IN_TROOPS} troops on {planet_name} are too well dug in to bombard.",
        )
        ships_by_id = {ship.id: ship for ship in own_empire.get_ships(self.ships)}
        for ship in ships_by_id.values():
            require(ship.hex_index == self.hex_index, f"{ship.name} is not at {planet_name}.")
            require(
                own_empire.get_design(ship).armed or ship.fighters, f"{ship.name} has no weapons or fighters."
            )
        require(
            self.damage is None or 0 <= self.damage <= 1_000_000, "The damage must be from 0 to 1,000,000."
        )
        require(self.losses.keys() <= ships_by_id.keys(), "Only what bombards is fired on.")
        for ship_id, (hull_lost, fighters_lost) in self.losses.items():
            ship = ships_by_id[ship_id]
            require(
                0 <= hull_lost <= own_empire.get_remaining_hull(ship),
                f"{ship.name} has {own_empire.get_remaining_hull(ship)} hull boxes to lose.",
            )
            require(
                0 <= fighters_lost <= ship.fighters,
                f"{ship.name} has {format_count(ship.fighters, 'fighter')} to lose.",
            )

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        state = campaign.state
        own_empire = view.own_empire
        hex_index = self.hex_index
        ships = own_empire.get_ships(self.ships)
        random_float = Random(derive_seed(state.seed, "bombard", state.absolute_phase, hex_index)).random
        if self.damage is None:
            result = bombardment.roll_bombardment(view, hex_index, own_empire, ships, random_float)
        else:
            result = BombardmentResult(self.damage, self.losses)
        initial_troops = state.troops[hex_index]
        state.troops[hex_index] = bombardment.compute_surviving_troops(view, hex_index, result.damage)
        state.bombarded.append(hex_index)
        campaign.cancel_standby(state.owners.get(hex_index))
        campaign.record_metric("Battles", "Bombardments")
        is_rolled = self.damage is None
        manual_suffix = "" if is_rolled else ", as typed in"
        survivor_count = state.troops[hex_index]
        text = (
            f"{state.names[own_empire.seat]} bombards {view.get_hex_name(hex_index)}{manual_suffix}: "
            f"{initial_troops - survivor_count:,} troops die, and {survivor_count:,} are left."
        )
        campaign.events.append(Event(state.turn, None, text, hex_index=hex_index, rolled=is_rolled))
        self._apply_return_fire(campaign, view, ships, result.losses)

    def _apply_return_fire(
        self, campaign: Campaign, view: SeatView, ships: list[Ship], losses: LossesByShip
    ) -> None:
        own_empire = view.own_empire
        for ship in ships:
            hull_lost, fighters_lost = losses.get(ship.id, (0, 0))
            ship.damage += hull_lost
            ship.fighters -= fighters_lost
        loss_texts = []
        if total_hull_lost := sum(hull_lost for hull_lost, _ in losses.values()):
            loss_texts.append(format_count(total_hull_lost, "hull box", "hull boxes"))
        if total_fighters_lost := sum(fighters_lost for _, fighters_lost in losses.values()):
            loss_texts.append(format_count(total_fighters_lost, "fighter"))
        if loss_texts:
            text = f"Return fire from {view.get_hex_name(self.hex_index)} costs {format_list(loss_texts)}."
            campaign.log_event((own_empire.seat,), text, self.hex_index)
        if destroyed_ships := [ship for ship in ships if own_empire.get_remaining_hull(ship) <= 0]:
            own_empire.remove_ships(destroyed_ships)
            campaign.log_event(
                (own_empire.seat,),
                f"You lose {format_list(ship.name for ship in destroyed_ships)}.",
                self.hex_index,
                "bad",
            )
            campaign.cancel_standby(own_empire.seat)
            campaign.publish_forces(self.hex_index)


class Invade(Assault, frozen=True):
    """Land `troops` from the empire's ships at `hex_index`."""

    troops: int

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        require(
            not is_landing_blocked(view, self.hex_index),
            f"Enemy ships hold {view.get_hex_name(self.hex_index)}, and must be fought before a landing.",
        )
        troops_aboard = count_troops(view.own_empire.list_ships_at(self.hex_index))
        require(
            troops_aboard,
            f"It takes troops to invade, and your ships at {view.get_hex_name(self.hex_index)} carry none.",
        )
        require(
            0 < self.troops <= troops_aboard,
            f"Land from 1 to {troops_aboard:,} troops, which is all that you have there.",
        )

    def resolve_effects(self, campaign: Campaign, view: SeatView) -> None:
        state = campaign.state
        own_empire = view.own_empire
        hex_index = self.hex_index
        ships = view.own_empire.list_ships_at(self.hex_index)
        hospital_spaces = sum(own_empire.get_design(ship).hospitals for ship in ships)
        landing = invasion.resolve_landing(view, hex_index, self.troops, hospital_spaces)
        planet_name = view.get_hex_name(hex_index)
        owner = state.owners.get(hex_index)
        state.invaded.append(hex_index)
        campaign.record_metric("Battles", "Invasions")
        healed_suffix = (
            f", {landing.healed_troops:,} of them back from hospital" if landing.healed_troops else ""
        )
        if landing.won:
            garrison = min(
                landing.surviving_troops, planets.get_garrison_limit(view.classes[hex_index], is_owned=True)
            )
            adjust_troops_aboard(own_empire, ships, landing.surviving_troops - garrison - self.troops)
            campaign.transfer_planet(hex_index, own_empire.seat, garrison)
            owner_suffix = "" if owner is None else f" from {state.names[owner]}"
            text = (
                f"{state.names[own_empire.seat]} takes {planet_name}{owner_suffix}, "
                f"and holds it with {format_count(garrison, 'troop')}{healed_suffix}."
            )
        else:
            adjust_troops_aboard(own_empire, ships, -self.troops)
            state.troops[hex_index] = landing.surviving_troops
            campaign.cancel_standby(owner)
            text = (
                f"{planet_name} throws back {format_count(self.troops, 'invader')} "
                f"of {state.names[own_empire.seat]}, "
                f"and has {landing.surviving_troops:,} left{healed_suffix}."
            )
        # No dice were rolled, but `rolled` prevents the undo of a result that all players have seen.
        campaign.events.append(Event(state.turn, None, text, "warn", hex_index, rolled=True))


def execute_plans(campaign: Campaign, view: SeatView) -> None:
    """Bombard and invade the viewer's besieged planets as their standing plans specify."""
    own_empire = view.own_empire
    for hex_index in list_besieged_planets(view):
        plan = own_empire.plans.get(hex_index, AssaultPlan.HOLD)
        bombarding_ships = []
        if plan is not AssaultPlan.HOLD:
            ships = own_empire.list_ships_at(hex_index)
            bombarding_ships = bombardment.select_bombarding_ships(view, hex_index, own_empire, ships)
        if bombarding_ships and can_bombard(view, hex_index):
            Bombard(hex_index, tuple(ship.id for ship in bombarding_ships)).resolve_effects(campaign, view)
        if _is_landing_planned(view, hex_index) and can_capture(view, hex_index):
            troop_count = count_troops(own_empire.list_ships_at(hex_index))
            Invade(hex_index, troop_count).resolve_effects(campaign, view)


def remove_stale_plans(view: SeatView) -> None:
    """Remove the plans for planets where the viewer has no ship present or routed."""
    relevant_hexes = {
        hex_index for ship in view.own_empire.ships for hex_index in (ship.hex_index, *ship.route)
    }
    view.own_empire.plans = {
        hex_index: plan for hex_index, plan in view.own_empire.plans.items() if hex_index in relevant_hexes
    }
