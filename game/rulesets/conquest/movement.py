"""Fleet orders, movement and exploration."""

from game.engine.dice import roll_die
from game.engine.events import Die, Event, Roll
from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.conquest import dice_log
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.empire import Empire, Fleet, count_units, format_units, subtract_units
from game.rulesets.conquest.parts.research import roll_d6
from game.rulesets.conquest.rule_data import RULE_DATA, Units
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView, View
from game.text import format_count

# The extra distance, in hexes, that an explorer travels for a star color with better planets.
_COLOR_DISTANCE_BONUS = {"yellow": 2.5, "orange": 1, "green": 0.8, "red": 0.3, "blue": 0}
_MAX_CANDIDATE_STARS = 4


def can_take_orders(view: SeatView, fleet: Fleet) -> bool:
    """Return whether `fleet` can take orders. Between stars, a moving fleet needs deep signals."""
    is_between_stars = (
        fleet.route and fleet.came_from is not None and fleet.hex_index not in view.starmap.systems
    )
    return not is_between_stars or "deep signals" in view.own_empire.known


def build_detachment(fleet: Fleet, units: Units) -> Fleet:
    """Return a temporary fleet of `units` with the id, hex and fuel of `fleet`, for planning."""
    return Fleet(
        fleet.id,
        fleet.hex_index,
        {kind: count for kind, count in units.items() if count},
        fuel_used=fleet.fuel_used,
    )


def plan_route(view: SeatView, fleet: Fleet, end: HexIndex) -> list[HexIndex]:
    """Return the route of `fleet` to `end`, or raise `UserError`. It is empty for the fleet's own hex."""
    range_rule, grid = view.parts.range_rule, view.starmap.grid
    require(0 <= end < grid.columns * grid.rows, "There is no such hex.")
    require(
        range_rule.allows_hex_search
        or end in view.starmap.systems
        or end in (fleet.hex_index, view.own_empire.entry),
        "Ships head for a star.",
    )
    avoided_hexes = view.find_hostile_stars()
    # Colonists with no escort must not end a turn at an unexplored star on the way.
    if (
        range_rule.has_exploration_risk
        and "scout" not in fleet.units
        and not view.parts.select_warships(fleet.units)
    ):
        avoided_hexes |= view.space.star_colors.keys() - view.systems.keys()
    if end == fleet.hex_index:
        return []
    return range_rule.plan_route(view.space, view.own_empire, fleet, end, view.speed, avoided_hexes)


def list_route_warnings(view: SeatView, fleet: Fleet) -> list[str]:
    """Return the ways in which its route may strand `fleet` or cost it ships."""
    range_rule = view.parts.range_rule
    warnings = []
    if route_warning := range_rule.get_route_warning(view.space, view.own_empire, fleet, view.speed):
        warnings.append(route_warning)
    if (
        range_rule.has_exploration_risk
        and fleet.destination in view.starmap.systems
        and fleet.destination not in view.systems
        and not view.parts.select_warships(fleet.units)
        and "scout" not in fleet.units
    ):
        warnings.append("With no warship, each of them dies on a 1 when it explores the star.")
    return warnings


class _DetachmentOrder(Order, frozen=True):
    """An order for `units`, which are all or part of fleet `fleet_id`."""

    allowed_steps = (Step.MOVE,)
    wrong_step_message = "Ships are given their orders at the start of your turn."

    fleet_id: int
    units: Units

    def validate_command(self, view: SeatView) -> None:
        fleet = view.own_empire.get_fleet(self.fleet_id)
        parts = view.parts
        require(
            can_take_orders(view, fleet),
            "Ships take new orders only at a star, until you research deep signals.",
        )
        for kind, count in self.units.items():
            require(
                0 <= count <= fleet.units.get(kind, 0),
                f"{fleet.name} has {format_count(fleet.units.get(kind, 0), kind)}.",
            )
        require(any(self.units.values()), "Choose some ships.")
        missing_capacity = -parts.compute_spare_capacity(self.units)
        require(
            missing_capacity <= 0,
            f"Troops and shields must be carried, "
            f"and those ships are {missing_capacity} short of the capacity.",
        )
        remaining_units = subtract_units(view.own_empire.count_units_at(fleet.hex_index), self.units)
        can_carry_remainder = parts.compute_spare_capacity(remaining_units) >= 0
        require(
            can_carry_remainder
            or any(colony.hex_index == fleet.hex_index for colony in view.own_empire.colonies),
            "Troops and shields can be left behind only at a colony of yours.",
        )

    def _detach_units(self, own_empire: Empire, units: Units) -> Fleet:
        """Return a fleet of exactly `units` with its orders cleared, splitting the fleet if needed."""
        fleet = own_empire.get_fleet(self.fleet_id)
        if remaining_units := subtract_units(fleet.units, units):
            fleet.units = remaining_units
            fleet = own_empire.create_fleet(fleet.hex_index, units, fleet.fuel_used)
        fleet.route = []
        fleet.came_from = None
        fleet.explores = fleet.settles = fleet.parked = False
        return fleet


class Send(_DetachmentOrder, frozen=True):
    """Send ships to `destination`, or order them to stay if that is their own hex.

    With `settles`, the colonists land on arrival, provided that the star has already been explored.
    """

    destination: HexIndex
    settles: bool = True

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        detachment = build_detachment(view.own_empire.get_fleet(self.fleet_id), self.units)
        plan_route(view, detachment, self.destination)

    def apply_command(self, view: SeatView) -> list[Event]:
        fleet = self._detach_units(view.own_empire, self.units)
        fleet.route = plan_route(view, fleet, self.destination)
        fleet.parked = not fleet.route
        fleet.settles = bool(
            self.settles
            and fleet.route
            and self.destination in view.systems
            and view.parts.economy.settler_kind in fleet.units
        )
        destination_text = f"to {view.get_hex_name(self.destination)}" if fleet.route else "to stay"
        return [
            view.create_private_event(
                f"Ordered {format_units(fleet.units)} {destination_text}.", self.destination
            )
        ]


class Explore(_DetachmentOrder, frozen=True):
    """Make each ship a separate fleet that moves from one unexplored star to the next."""

    def validate_command(self, view: SeatView) -> None:
        super().validate_command(view)
        for kind in (kind for kind, count in self.units.items() if count):
            require(
                kind == "scout" or view.parts.units[kind].is_warship,
                "Only scouts and warships explore by themselves.",
            )

    def apply_command(self, view: SeatView) -> list[Event]:
        hex_index = view.own_empire.get_fleet(self.fleet_id).hex_index
        for kind, count in self.units.items():
            for _ in range(count):
                self._detach_units(view.own_empire, {kind: 1}).explores = True
        assign_explorer_routes(view)
        return [view.create_private_event(f"Sent {format_units(self.units)} to explore.", hex_index)]


def plan_exploration_route(view: SeatView, fleet: Fleet, skip_targeted_stars: bool = True) -> list[HexIndex]:
    """Return a route to the best unexplored star that cannot strand `fleet`, or an empty list.

    With `skip_targeted_stars`, the destinations of the empire's other fleets are excluded.
    """
    own_empire = view.own_empire
    space = view.space
    range_rule = view.parts.range_rule
    excluded_stars = own_empire.surveys.keys() | {
        other_fleet.destination
        for other_fleet in own_empire.fleets
        if skip_targeted_stars or other_fleet is fleet
    }
    if len(own_empire.surveys) == len(space.star_colors):
        return []
    reachable_hexes = range_rule.compute_reachable_hexes(space, own_empire, fleet)
    nearest_stars = space.list_nearest_stars(fleet.hex_index)
    ranked_stars = sorted(
        (
            distance
            - _COLOR_DISTANCE_BONUS[space.star_colors[star]]
            + 0.3 * space.get_distance(star, own_empire.entry),
            star,
        )
        for distance, star in nearest_stars
        if star not in excluded_stars and (reachable_hexes is None or star in reachable_hexes)
    )
    for _, star in ranked_stars[:_MAX_CANDIDATE_STARS]:
        try:
            detachment = build_detachment(fleet, fleet.units)
            detachment.route = plan_route(view, detachment, star)
        except UserError:
            continue
        if not range_rule.get_route_warning(space, own_empire, detachment, view.speed):
            return detachment.route
    return []


def assign_explorer_routes(view: SeatView) -> None:
    """Give a route to each explorer that needs one.

    An explorer with no reachable target remains an explorer, because its range may grow.
    """
    for fleet in view.own_empire.fleets:
        if (
            fleet.explores
            and can_take_orders(view, fleet)
            and (not fleet.route or fleet.destination in view.systems)
        ):
            fleet.route = plan_exploration_route(view, fleet)


def format_system(view: View, hex_index: HexIndex) -> str:
    """Return a description of the planets of the known system at `hex_index`."""
    system = view.systems[hex_index]
    parts = view.parts
    labels = [parts.economy.format_planet_labels(planet)[1] for planet in system.planets]
    if parts.range_rule.uses_gas_giants:
        labels.append("a gas giant" if system.gas_giant else "no gas giant")
    return "; ".join(labels)


def _roll_exploration_losses(campaign: Campaign, view: SeatView, hex_index: HexIndex, units: Units) -> Units:
    """Roll and log a die for each of `units`, and return those that are lost."""
    seat = view.own_empire.seat
    random_float = campaign.create_random_source("explore", seat, hex_index)
    lost_units = {}
    for kind, count in units.items():
        faces = [roll_d6(random_float) for _ in range(count)]
        lost_units[kind] = faces.count(1)
        if dice_log.has_human_reader(campaign, (seat,)):
            text = (
                f"Exploring {view.get_hex_name(hex_index)} with {format_units({kind: count})} "
                f"and no warship, a 1 is a loss: {lost_units[kind] or 'none'} lost."
            )
            rolls = [Roll((face,), "bad" if face == 1 else "plain") for face in faces]
            campaign.events.append(view.create_private_event(text, hex_index).attach_rolls(rolls))
    return lost_units


def _explore_star(campaign: Campaign, view: SeatView, hex_index: HexIndex) -> None:
    own_empire = view.own_empire
    star_name = view.get_hex_name(hex_index)
    units = view.own_empire.count_units_at(hex_index)
    if view.parts.range_rule.has_exploration_risk and not view.parts.select_warships(units):
        lost_units = _roll_exploration_losses(campaign, view, hex_index, units)
        for kind, count in lost_units.items():
            own_empire.remove_units(own_empire.list_fleets_at(hex_index), kind, count)
        if any(lost_units.values()):
            lost_only_scouts = not any(count for kind, count in lost_units.items() if kind != "scout")
            campaign.log_event(
                own_empire.seat,
                f"You lose {format_units(lost_units)} exploring {star_name} with no warship.",
                hex_index,
                "plain" if lost_only_scouts else "bad",
            )
    if own_empire.list_fleets_at(hex_index):
        own_empire.surveys[hex_index] = campaign.state.systems[hex_index]
        planets = own_empire.surveys[hex_index].planets
        has_good_planet = (
            max(view.parts.economy.estimate_settler_value(planet, 0) for planet in planets) >= 0.45
        )
        campaign.log_event(
            own_empire.seat,
            f"Explored {star_name}: {format_system(view, hex_index)}.",
            hex_index,
            "good" if has_good_planet else "plain",
        )
        own_empire.needs_prompt |= has_good_planet and any(
            view.parts.economy.settler_kind in fleet.units and not fleet.settles
            for fleet in own_empire.fleets
        )


def _search_for_brown_dwarf(campaign: Campaign, view: SeatView, hex_index: HexIndex) -> None:
    face = roll_die(campaign.state.seed, 6, "dwarf", hex_index)
    has_brown_dwarf = face >= RULE_DATA.brown_dwarf_on
    view.own_empire.searched[hex_index] = has_brown_dwarf
    campaign.log_event(
        view.own_empire.seat,
        f"{view.get_hex_name(hex_index)} has {'a' if has_brown_dwarf else 'no'} brown dwarf.",
        hex_index,
        "good" if has_brown_dwarf else "warn",
        dice=(Die(6, face),),
    )


def move_fleets(campaign: Campaign, view: SeatView) -> None:
    """Move the player's fleets, then resolve exploration, searches, refueling and range losses."""
    own_empire = view.own_empire
    space = view.space
    range_rule = view.parts.range_rule
    hostile_stars = view.find_hostile_stars()
    speed = view.speed
    stop_hexes = []
    for fleet in own_empire.fleets:
        fleet.came_from = None
        if fleet.route:
            hexes = fleet.route[: space.count_hexes_moved(fleet.route, speed, hostile_stars)]
            if moved_count := range_rule.consume_fuel(space, own_empire, fleet, hexes):
                fleet.came_from = fleet.hex_index
                fleet.hex_index = hexes[moved_count - 1]
            fleet.route = fleet.route[moved_count:] if moved_count == len(hexes) else []
            if not fleet.route:
                stop_hexes.append(fleet.hex_index)
            own_empire.needs_prompt |= not (fleet.route or fleet.explores or fleet.settles)
    unexplored_stars = space.star_colors.keys() - own_empire.surveys.keys()
    for hex_index in sorted({fleet.hex_index for fleet in own_empire.fleets} & unexplored_stars):
        _explore_star(campaign, view, hex_index)
    if range_rule.allows_hex_search:
        empty_hexes = set(stop_hexes) - space.star_colors.keys() - {own_empire.entry}
        for hex_index in sorted(empty_hexes - own_empire.searched.keys()):
            _search_for_brown_dwarf(campaign, view, hex_index)
    range_rule.refuel_fleets(space, own_empire)
    for fleet in range_rule.list_lost_fleets(space, own_empire):
        own_empire.fleets.remove(fleet)
        campaign.log_event(
            own_empire.seat,
            f"You lose {format_units(fleet.units)}, out of range of your command posts.",
            fleet.hex_index,
            "bad",
        )
    own_empire.arrivals = sorted(
        {
            hex_index
            for hex_index in stop_hexes
            if hex_index in own_empire.surveys and own_empire.list_fleets_at(hex_index)
        }
    )


def merge_idle_fleets(own_empire: Empire) -> None:
    """Merge the fleets without orders that have the same hex and the same fuel."""
    idle_groups: dict[tuple[HexIndex, int], list[Fleet]] = {}
    for fleet in own_empire.fleets:
        if not (fleet.route or fleet.explores):
            idle_groups.setdefault((fleet.hex_index, fleet.fuel_used), []).append(fleet)
    for merged_fleet, *other_fleets in idle_groups.values():
        merged_fleet.units = dict(count_units([merged_fleet, *other_fleets]))
        merged_fleet.settles = False
        merged_fleet.parked &= all(fleet.parked for fleet in other_fleets)
        for fleet in other_fleets:
            own_empire.fleets.remove(fleet)


def format_fleet_orders(view: View, fleet: Fleet, speed: int) -> str:
    """Return the orders of `fleet` as text, with the turns that its route takes at `speed`."""
    if not fleet.route:
        if fleet.explores:
            return "waiting for a star to explore"
        return "staying" if fleet.parked else "no orders"
    verb = "exploring" if fleet.explores else "to settle" if fleet.settles else "to"
    turn_count = len(view.space.list_turn_stops(fleet.route, speed))
    return f"{verb} {view.get_hex_name(fleet.destination)}, {format_count(turn_count, 'turn')}"
