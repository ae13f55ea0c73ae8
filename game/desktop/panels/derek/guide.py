"""The lessons of the guided campaign.

The current lesson is derived from the view, so undo and reloading need no special handling.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.desktop.game_screen.panels import Lesson
from game.desktop.panels.derek import upkeep
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets.controls import Button
from game.engine.layers import Badge, DynamicMapLayer, Ring
from game.maps.hexes import HexIndex
from game.rulesets.derek.commands import Order
from game.rulesets.derek.contacts import Declare, list_undeclared_hexes
from game.rulesets.derek.economy import PayUpkeep, list_upkeep_bills, suggest_unpaid_ships
from game.rulesets.derek.empire import Declaration, Fleet
from game.rulesets.derek.guide import ALTAIR, EXPEDITION, GUARD, RIGEL, SOL, VEGA
from game.rulesets.derek.movement import Move
from game.rulesets.derek.order_execution import Batch
from game.rulesets.derek.state import Phase
from game.rulesets.derek.turn import EndGuide
from game.rulesets.derek.yards import OrderBuild

_TOPICS = "Moving", "Yields", "Supply", "Contact", "Upkeep", "Building"
_FLAGSHIPS = {EXPEDITION: "Harrier", GUARD: "Petrel"}
_LAST_TURN_AND_PHASE = 5, Phase.ECONOMIC


class _GuideStep(NamedTuple):
    topic: str
    title: str
    text: str
    task: str
    # Performs the step for the player. While it is set, the phase cannot be ended.
    required_action: Callable[[], object] | None = None
    highlighted_control: str = ""
    highlighted_hex: HexIndex | None = None


def _find_fleet(panel_state: PlayerPanelState, original_name: str) -> Fleet | None:
    """Find the fleet created as `original_name` by its flagship, as it may be renamed or split."""
    own_empire = panel_state.own_empire
    return next(
        (
            fleet
            for fleet in own_empire.fleets
            if any(own_empire.get_design(ship).name == _FLAGSHIPS[original_name] for ship in fleet.ships)
        ),
        None,
    )


def _build_submit_action(panel_state: PlayerPanelState, order: Order) -> Callable[[], object] | None:
    """Return an action that submits `order`, or None if it is invalid and so must not be required."""
    if panel_state.get_validation_error(order):
        return None
    return partial(panel_state.host.submit_command, Batch((order,)))


def _build_move_step(
    panel_state: PlayerPanelState, fleet_name: str, target_hex: HexIndex, step: _GuideStep
) -> _GuideStep | None:
    """Return `step` with the next task to send the fleet to `target_hex`, or None if none remains."""
    fleet = _find_fleet(panel_state, fleet_name)
    if not fleet or (fleet.route or [fleet.hex_index])[0] == target_hex:
        return None
    route = () if target_hex == fleet.hex_index else (target_hex,)
    action = _build_submit_action(panel_state, Move(fleet.id, route))
    if not action:
        return None
    if panel_state.selected_fleet is not fleet:
        return step._replace(
            task=f"Click {fleet.name} in the list of fleets.",
            required_action=action,
            highlighted_control=_get_control_to_select_fleet(panel_state, fleet),
        )
    if target_hex == fleet.hex_index:
        return step._replace(task="Press Hold.", required_action=action, highlighted_control="Hold")
    return step._replace(
        task=f"Now click {panel_state.view.get_hex_name(target_hex)} on the map.",
        required_action=action,
        highlighted_hex=target_hex,
    )


def _get_control_to_select_fleet(panel_state: PlayerPanelState, fleet: Fleet) -> str:
    if panel_state.host.active_tab not in ("", "Fleets"):
        return "Fleets tab"
    return "All fleets" if panel_state.selected_fleet else fleet.name


def _build_reading_step(panel_state: PlayerPanelState, step: _GuideStep) -> _GuideStep | None:
    """Return `step` until the player presses Next, and None afterwards."""
    read_titles = panel_state.host.get_draft("read lessons", set[str], set())
    if step.title in read_titles:
        return None
    return step._replace(required_action=partial(read_titles.add, step.title))


def _build_expedition_step(
    panel_state: PlayerPanelState, target_hex: HexIndex, step: _GuideStep, confirmation_text: str
) -> _GuideStep:
    guard_step = step._replace(
        title="Keep a guard at home", text="You will need the Home Guard at Sol shortly."
    )
    move_step = _build_move_step(panel_state, EXPEDITION, target_hex, step)
    is_merged = _find_fleet(panel_state, GUARD) is _find_fleet(panel_state, EXPEDITION)
    return (
        move_step
        or (None if is_merged else _build_move_step(panel_state, GUARD, SOL, guard_step))
        or _GuideStep(step.topic, "Orders given", confirmation_text, "Press End movement, or Enter.")
    )


def _build_first_move_step(panel_state: PlayerPanelState) -> _GuideStep:
    text = (
        f"You hold Sol. Whoever holds {panel_state.view.systems_to_win} of these systems wins, "
        "and a system is taken by having the only armed ships there. "
        "A fleet jumps along one grey lane a turn."
    )
    confirmation_text = (
        "The arrow is your order. It is secret, and is carried out "
        "together with your rival's. Undo takes it back."
    )
    return _build_expedition_step(
        panel_state, VEGA, _GuideStep("Moving", "Make your first jump", text, ""), confirmation_text
    )


def _build_yield_step(panel_state: PlayerPanelState) -> _GuideStep:
    view = panel_state.view
    if view.owners.get(VEGA) == panel_state.own_empire.seat:
        text = (
            "A planet's yield is found by going there: "
            f"Vega's is {view.yields[VEGA]}. Every fourth turn you are "
            f"paid the yields of all your systems, which now make {view.income}."
        )
        if step := _build_reading_step(
            panel_state,
            _GuideStep(
                "Yields",
                "Vega is yours",
                text,
                "Point at Vega to see its card, then press Next.",
                highlighted_hex=VEGA,
            ),
        ):
            return step
    text = "A system stays yours with no garrison, until a rival's ships are alone there. So press on."
    confirmation_text = (
        "The orange marker is a rival's force. You can see where it is, but not what is in it."
    )
    return _build_expedition_step(
        panel_state, ALTAIR, _GuideStep("Yields", "Claim another", text, ""), confirmation_text
    )


def _build_supply_line_step(panel_state: PlayerPanelState) -> _GuideStep:
    text = (
        "The dashed green line is the Expedition's supply. It must run back to Sol without passing a rival's "
        "ships or systems. Rigel is worth stretching it for."
    )
    confirmation_text = "That rival force is now one jump from Vega, and Vega is empty."
    return _build_expedition_step(
        panel_state, RIGEL, _GuideStep("Supply", "Mind the line", text, ""), confirmation_text
    )


def _build_supply_cut_step(panel_state: PlayerPanelState) -> _GuideStep:
    fleet = _find_fleet(panel_state, EXPEDITION)
    if fleet and fleet.hex_index not in panel_state.own_empire.supply:
        text = (
            "The raider has taken Vega, and every lane home passes through it. Out of supply, ships cannot "
            "repair, and the treasury cannot pay their upkeep. That falls due next turn."
        )
        cut_step = _GuideStep(
            "Supply",
            "Your supply is cut",
            text,
            "The red cross marks the cut. Press Next.",
            highlighted_hex=VEGA,
        )
        if step := _build_reading_step(panel_state, cut_step):
            return step
    text = (
        "Unpaid ships are mothballed where they lie, for a rival to capture. "
        "Reopen the line while there is time."
    )
    confirmation_text = "If the raider stays, you will meet it there."
    move_step = _build_move_step(panel_state, GUARD, VEGA, _GuideStep("Supply", "Retake Vega", text, ""))
    return move_step or _GuideStep(
        "Supply", "Orders given", confirmation_text, "Press End movement, or Enter."
    )


def _build_contact_step(panel_state: PlayerPanelState) -> _GuideStep:
    text = (
        "A scan shows only the sizes of their ships, which a weasel (a decoy) can fake. The odds "
        "are worked out from that. Each side declares "
        "in secret: engage to fight, stand off to fight only if attacked, or withdraw."
    )
    if hex_indexes := list_undeclared_hexes(panel_state.view):
        action = _build_submit_action(panel_state, Declare(hex_indexes[0], Declaration.ENGAGE))
        return _GuideStep("Contact", "Fleets have met", text, "Press Engage.", action, "Engage")
    return _GuideStep("Contact", "Fleets have met", text, "Press Seal declarations.")


def _build_battle_step(panel_state: PlayerPanelState) -> _GuideStep:
    if any(contact.has_pending_battle for contact in panel_state.view.contacts):
        text = (
            "A battle can be fought with miniatures and typed in, "
            "played on a board here, or left to the computer."
        )
        return _GuideStep(
            "Contact", "To battle", text, "Press the battle's button and choose. Auto-resolve is quickest."
        )
    text = (
        "At the end of a turn each system goes to whoever has the only ships staying there. "
        "Beaten ships still show, but must leave on their next move."
    )
    return _GuideStep("Contact", "The field is settled", text, "Press End the turn.")


def _build_economy_step(panel_state: PlayerPanelState) -> _GuideStep:
    view = panel_state.view
    own_empire = panel_state.own_empire
    if own_empire.upkeep_due:
        text = (
            "Your income is in. Now each active ship costs 15% of its price. "
            "A ship in mothballs costs nothing, and does nothing."
        )
        if any(bill.unsupplied_fleet for bill in list_upkeep_bills(view)):
            text += " Your line is still cut, so the ships beyond it cannot be paid, and go into mothballs."
        non_ftl_ships = [
            ship
            for bill in list_upkeep_bills(view)
            for ship in bill.ships
            if not own_empire.get_design(ship).ftl
        ]
        if non_ftl_ships and non_ftl_ships[0].id not in upkeep.get_unpaid_ship_ids(panel_state):
            task = f"{non_ftl_ships[0].name} cannot jump. Click it to untick it, and save its upkeep."
            action = _build_submit_action(
                panel_state, PayUpkeep(frozenset({non_ftl_ships[0].id, *suggest_unpaid_ships(view)}))
            )
            return _GuideStep("Upkeep", "Pay the fleet", text, task, action, non_ftl_ships[0].name)
        return _GuideStep("Upkeep", "Pay the fleet", text, "Press the Pay button.")
    if own_empire.mothballs:
        text = (
            "A mothballed ship can be brought back in any economic phase, for its "
            "upkeep, from the Fleets tab. Until then it "
            "goes to whoever takes the system."
        )
        if step := _build_reading_step(
            panel_state, _GuideStep("Upkeep", "In mothballs", text, "Press Next.")
        ):
            return step
    text = (
        "Any system of yours can build. A ship is paid for now and launched in a later economic phase. "
        "The Ledger tab forecasts whether you can keep it."
    )
    shrike_id = next(
        design_id for design_id in own_empire.catalog if own_empire.designs[design_id].name == "Shrike"
    )
    if not own_empire.builds and (action := _build_submit_action(panel_state, OrderBuild(shrike_id, SOL))):
        control_name = "Build Shrike" if panel_state.host.active_tab == "Yards" else "Yards tab"
        return _GuideStep(
            "Building", "Lay down a ship", text, "In the Yards tab, build a Shrike.", action, control_name
        )
    return _build_final_step(panel_state)


def _build_final_step(panel_state: PlayerPanelState) -> _GuideStep:
    text = (
        "That is the whole game. From here your rival plays for itself, at the easy level. F1 has the rules, "
        "and Suggest orders shows what the computer would do in your place."
    )
    view = panel_state.view
    task = f"Hold {view.systems_to_win} systems, or the most by turn {view.options.turn_limit}."
    return _GuideStep("", "Over to you", text, task, partial(panel_state.host.submit_command, EndGuide()))


_MOVEMENT_STEP_BUILDERS = {
    1: _build_first_move_step,
    2: _build_yield_step,
    3: _build_supply_line_step,
    4: _build_supply_cut_step,
}


def _build_current_step(panel_state: PlayerPanelState) -> _GuideStep:
    view = panel_state.view
    if (view.turn, view.phase) == _LAST_TURN_AND_PHASE:
        return _build_economy_step(panel_state)
    if view.turn not in _MOVEMENT_STEP_BUILDERS:
        return _build_final_step(panel_state)
    builders_by_phase = {Phase.DECLARATION: _build_contact_step, Phase.RESOLUTION: _build_battle_step}
    return builders_by_phase.get(view.phase, _MOVEMENT_STEP_BUILDERS[view.turn])(panel_state)


def add_hex_highlight(panel_state: PlayerPanelState, dynamic_layer: DynamicMapLayer) -> None:
    """Add a ring and a badge to `dynamic_layer` if the current step highlights a hex."""
    if (hex_index := _build_current_step(panel_state).highlighted_hex) is not None:
        dynamic_layer.rings.append(Ring(hex_index, "warn"))
        dynamic_layer.badges.append(Badge(hex_index, "Here", "warn"))


def build_lesson(panel_state: PlayerPanelState) -> Lesson:
    """Return the current step as a `Lesson`, with its buttons."""
    step = _build_current_step(panel_state)
    if not step.topic:
        assert step.required_action
        continue_button = Button("Play on", step.required_action, kind="primary")
        return Lesson(
            "Guide", step.title, step.text, step.task, "Press Play on first.", "", [continue_button]
        )
    buttons = [
        Button(
            "Skip the guide",
            partial(panel_state.host.submit_command, EndGuide()),
            tooltip="The campaign goes on without it",
        )
    ]
    if step.required_action:
        buttons.append(
            Button("Next", step.required_action, kind="primary")
            if "Next" in step.task
            else Button("Do it for me", step.required_action)
        )
    heading = f"Guide  ·  {_TOPICS.index(step.topic) + 1} of {len(_TOPICS)}  ·  {step.topic}"
    blocking_message = f"The guide asks: {step.task}" if step.required_action else ""
    return Lesson(
        heading, step.title, step.text, step.task, blocking_message, step.highlighted_control, buttons
    )
