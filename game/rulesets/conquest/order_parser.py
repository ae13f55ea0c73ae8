"""The forms of typed orders in Conquest."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from game.campaign.name_resolution import resolve_name
from game.campaign.order_parser import NUMBER_PATTERN, TO_PATTERN, OrderParser, OrderPreview, parse_count
from game.errors import UserError, require
from game.rulesets.conquest import colonies, production, research, typed_names
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.colonies import Land, SetPost
from game.rulesets.conquest.commands import Order, OrderBatch
from game.rulesets.conquest.empire import Site, subtract_units
from game.rulesets.conquest.movement import Explore, Send
from game.rulesets.conquest.order_previews import preview_order
from game.rulesets.conquest.production import Spend
from game.rulesets.conquest.research import FundResearch, SetFocus, SetLead
from game.rulesets.conquest.sieges import SetSiegeFire
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView


def _require_step(view: SeatView, order_type: type[Order]) -> None:
    """Raise the wrong-step error of `order_type` first, because it is clearer than one about a name."""
    require(view.step in order_type.allowed_steps, order_type.wrong_step_message)


def _parse_move(
    view: SeatView,
    ships_text: str,
    source_text: str | None,
    star_text: str = "",
    no_landing: str | None = None,
) -> list[Order]:
    """Return orders to move to `star_text`, or to stay if it is empty."""
    _require_step(view, Send)
    return [
        Send(
            fleet.id,
            units,
            typed_names.resolve_hex(view, star_text) if star_text else fleet.hex_index,
            settles=not no_landing,
        )
        for fleet, units in typed_names.resolve_detachments(view, ships_text, source_text)
    ]


def _parse_exploration(view: SeatView, ships_text: str, source_text: str | None) -> list[Order]:
    _require_step(view, Explore)
    detachments = typed_names.resolve_detachments(view, ships_text, source_text)
    return [Explore(fleet.id, units) for fleet, units in detachments]


def _parse_landing(view: SeatView, count_text: str | None, site_text: str) -> list[Order]:
    _require_step(view, Land)
    hex_index, site = typed_names.resolve_landing_site(view, site_text)
    settler_kind = view.parts.economy.settler_kind
    settler_count = view.own_empire.count_units_at(hex_index)[settler_kind]
    if count_text:
        settler_count = parse_count(count_text, f"{settler_kind}s")
    if site is None and (best_landing := colonies.find_best_landing(view, hex_index, settler_count)):
        return [Land(best_landing.site, settler_count) if count_text else best_landing]
    # If no planet can be settled, the validation of a landing on the first one gives the reason.
    return [Land(min(view.get_planets_at(hex_index)) if site is None else site, settler_count)]


def _parse_post(view: SeatView, negation: str | None, colony_text: str | None) -> list[Order]:
    return [SetPost(typed_names.resolve_colony(view, colony_text), has_post=not negation)]


def _resolve_enemy_colony(view: SeatView, text: str) -> Site:
    return typed_names.resolve_site(view, text, view.own_empire.sightings, "known enemy colony")


def _parse_attack(view: SeatView, colony_text: str) -> list[Order]:
    _require_step(view, Attack)
    return [Attack(_resolve_enemy_colony(view, colony_text))]


def _parse_siege_fire(view: SeatView, ships_text: str, colony_text: str) -> list[Order]:
    _require_step(view, SetSiegeFire)
    site = _resolve_enemy_colony(view, colony_text)
    warship_kinds = (kind for kind, unit in view.parts.units.items() if unit.is_warship)
    if ships_text.casefold() == "nothing":
        return [SetSiegeFire(site, {})]
    return [SetSiegeFire(site, typed_names.resolve_units(ships_text, warship_kinds, "kind of warship"))]


def _parse_build(view: SeatView, items_text: str, colony_text: str | None) -> list[Order]:
    _require_step(view, Spend)
    colony = view.own_empire.find_colony(typed_names.resolve_colony(view, colony_text))
    assert colony
    if items_text.casefold() == "nothing":
        return [Spend({colony.site: {}})]
    items = production.list_purchasable_items(view, colony)
    return [Spend({colony.site: typed_names.resolve_units(items_text, items, "purchasable item")})]


def _resolve_technology(view: SeatView, text: str) -> str:
    """Return the track or technology that `text` names. Raise UserError if it cannot be researched."""
    rules = view.parts.research
    if rules.tracks:
        return resolve_name(text, ((track, track) for track in rules.tracks), "track")
    technology = resolve_name(text, ((key, key) for key in rules.technologies), "technology")
    error_message = rules.get_research_error(view.own_empire, technology, view.turn)
    require(not error_message, error_message)
    return technology


def _parse_focus(view: SeatView, technology_text: str) -> list[Order]:
    return [SetFocus(_resolve_technology(view, technology_text))]


def _parse_lead(view: SeatView, technology_text: str) -> list[Order]:
    require(view.parts.research.tracks, "These rules have no tracks to lead on.")
    return [SetLead(_resolve_technology(view, technology_text))]


def _parse_funding(
    view: SeatView, count_text: str, unit_text: str | None, technology_text: str
) -> list[Order]:
    """Return an order to buy `count_text` attempts or, if `unit_text` is None, up to that many IP of them."""
    rules = view.parts.research
    require(not rules.tracks, "Research is free in these rules. Write: research JUMP.")
    _require_step(view, FundResearch)
    technology = _resolve_technology(view, technology_text)
    if unit_text:
        require(
            unit_text.casefold() in (rules.attempt_singular, rules.attempt_plural),
            f"These rules sell research as {rules.attempt_plural}.",
        )
        return [FundResearch(technology, parse_count(count_text, rules.attempt_plural))]
    attempt_count = research.count_affordable_attempts(view, technology, parse_count(count_text, "IP"))
    first_price = rules.compute_attempts_price(rules.get_project(view.own_empire, technology, view.turn), 1)
    require(attempt_count, f"The first {rules.attempt_singular} costs {first_price} IP.")
    return [FundResearch(technology, attempt_count)]


_SHIPS_PATTERN = r"(?P<ships_text>.+?)(?:\s+(?:from|at|of|in)\s+(?P<source_text>.+?))?"
_DESTINATION_PATTERN = rf"{TO_PATTERN}(?P<star_text>.+?)(?P<no_landing>,?\s+without landing)?"
_COLONY_PATTERN = r"(?:\s+(?:at|on|in)\s+(?P<colony_text>.+))?"
_AMOUNT_PATTERN = rf"(?P<count_text>{NUMBER_PATTERN})(?:\s*IP|\s+(?P<unit_text>die|dice|flips?|points?))?"
_FORMS: dict[str, Callable[..., list[Order]]] = {
    rf"land(?:\s+(?:(?P<count_text>{NUMBER_PATTERN})|all))?(?:\s+(?:transport|expedition|colonist|million)s?)?"
    r"\s+(?:at|on)\s+(?P<site_text>.+)": _parse_landing,
    r"(?:(?P<negation>no|remove)\s+|build\s+)?(?:a\s+|the\s+)?(?:command\s+)?post"
    rf"{_COLONY_PATTERN}": _parse_post,
    r"(?:attack|invade)\s+(?P<colony_text>.+)": _parse_attack,
    r"fire\s+(?P<ships_text>.+?)\s+at\s+(?P<colony_text>.+)": _parse_siege_fire,
    rf"(?:spend|buy)\s+{_AMOUNT_PATTERN}\s+(?:on|for|of)\s+(?P<technology_text>.+)": _parse_funding,
    rf"research\s+(?P<technology_text>.+?)\s+(?:with|for)\s+{_AMOUNT_PATTERN}": _parse_funding,
    r"research\s+(?P<technology_text>.+)": _parse_focus,
    r"lead\s+(?:(?:on|in)\s+)?(?P<technology_text>.+)": _parse_lead,
    rf"(?:build|buy)\s+(?P<items_text>.+?){_COLONY_PATTERN}": _parse_build,
    r"(?P<colony_text>.+?)(?:\s*:\s*|\s+)(?:builds?|buys?)\s+(?P<items_text>.+)": _parse_build,
    rf"explore\s+with\s+{_SHIPS_PATTERN}": _parse_exploration,
    rf"(?:send\s+)?{_SHIPS_PATTERN}(?:\s*:\s*|\s+)(?:to\s+)?explores?": _parse_exploration,
    rf"{_SHIPS_PATTERN}(?:\s*:\s*|\s+)(?:holds?|stays?)": _parse_move,
    rf"(?P<ships_text>.+?)\s*:\s*(?:from\s+)?(?P<source_text>\S.*?){_DESTINATION_PATTERN}": _parse_move,
    rf"(?:move\s+|send\s+)?{_SHIPS_PATTERN}\s*:?(?:\s+(?:moves?|go|goes))?"
    rf"{_DESTINATION_PATTERN}": _parse_move,
}
_ORDER_VERBS = "land post attack invade fire spend research lead build buy explore move send"


class ConquestOrderParser(OrderParser[SeatView, Order]):
    """Parses a player's message in Conquest."""

    forms = _FORMS
    verbs = _ORDER_VERBS.split()

    def list_examples(self) -> Sequence[str]:
        """Return examples for the current step, with the units and technologies of the current rules."""
        parts = self.view.parts
        warship = next(iter(parts.select_warships(parts.starting_units)))
        settlers = f"10 {parts.economy.settler_kind}s"
        subject = "JUMP" if parts.research.tracks else "speed 3"
        if self.view.step is Step.PRODUCTION:
            examples = [f"build 2 scouts and 1 {warship}"]
            if self.view.turn:
                examples = [f"build {settlers} and 1 scout at Vega II", "build nothing at Rigel"]
            examples.append(f"research {subject}")
            if not parts.research.tracks:
                examples += [f"spend 15 on {subject}", f"buy 2 {parts.research.attempt_plural} for {subject}"]
            elif not self.view.turn:
                examples.append("lead SPACE")
            return examples
        examples = ["land at Vega", f"land {settlers} on Vega", "no post at Vega", "attack Rigel"]
        if parts.shield_rule == "siege":
            examples.append(f"fire 5 {warship}s at Rigel")
        if self.view.step is Step.MOVE:
            examples[:0] = [
                "Fleet 1 to Vega",
                f"{settlers} and 1 {warship} from Fleet 1 to Vega",
                f"2 {warship}s at Vega explore",
                "Fleet 2 stays",
            ]
        return [*examples, f"research {subject}"]

    def apply_order(self, trial_view: SeatView, order: Order) -> OrderPreview:
        return preview_order(trial_view, order)

    def reconcile_order(self, trial_view: SeatView, order: Order, earlier_orders: Sequence[Order]) -> Order:
        match order:
            case Send() | Explore():
                self._require_unordered_ships(trial_view, order)
            case Spend():
                return _add_earlier_spending(order, earlier_orders)
            case FundResearch():
                _require_independent_research(trial_view, order, earlier_orders)
            case Attack() if trial_view.step is Step.LANDINGS:
                require(
                    not any(isinstance(earlier_order, Attack) for earlier_order in earlier_orders),
                    "After moving, an attack starts at once, so a message can hold only one.",
                )
        return order

    def _require_unordered_ships(self, trial_view: SeatView, order: Send | Explore) -> None:
        """Reject `order` if it takes an earlier line's detachment, or all of a fleet that one ordered."""
        fleet = trial_view.own_empire.get_fleet(order.fleet_id)
        is_ordered = True
        if fleet.id <= self.view.own_empire.fleets_made:
            original_fleet = self.view.own_empire.get_fleet(fleet.id)
            is_whole_fleet = not subtract_units(fleet.units, order.units)
            is_ordered = is_whole_fleet and replace(fleet, units=original_fleet.units) != original_fleet
        require(not is_ordered, "An earlier line gives orders to the same ships.")

    def create_batch(self, orders: tuple[Order, ...]) -> OrderBatch:
        """Return a batch with research and attacks last, so that no other order depends on their dice."""
        return OrderBatch(tuple(sorted(orders, key=lambda order: isinstance(order, FundResearch | Attack))))


def _add_earlier_spending(order: Spend, earlier_orders: Sequence[Order]) -> Spend:
    """Return `order` plus the purchases of earlier lines at its colony. 'nothing' cancels them."""
    [(site, items)] = order.orders.items()
    for earlier_order in reversed(earlier_orders):
        if items and isinstance(earlier_order, Spend) and site in earlier_order.orders:
            return Spend({site: dict(Counter(earlier_order.orders[site]) + Counter(items))})
    return order


def _require_independent_research(
    trial_view: SeatView, order: FundResearch, earlier_orders: Sequence[Order]
) -> None:
    """Reject `order` if an earlier line might finish its technology.

    The batch would then be rejected after that roll, which would reveal the roll without spending it.
    """
    funded_keys = {earlier.technology for earlier in earlier_orders if isinstance(earlier, FundResearch)}
    key = order.technology
    while key not in funded_keys:
        technology = trial_view.parts.research.technologies[key]
        project = trial_view.own_empire.projects.get(key)
        # A project is also finished by a discount down to the points that it has.
        if not (technology.after and project and project.points >= technology.then):
            return
        key = technology.after
    raise UserError(f"An earlier line may finish {order.technology}. Pay for more after you see its result.")
