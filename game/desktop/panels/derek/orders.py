"""Giving orders on the map: highlights, hover previews and click handling."""

from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import theme
from game.desktop.widgets.theme import Color
from game.engine.layers import Arrow, Badge, DynamicMapLayer, Marker, Ring, Trace
from game.errors import UserError
from game.maps.hexes import HexIndex
from game.rulesets.derek import layers, movement, supply
from game.rulesets.derek.empire import Fleet
from game.rulesets.derek.movement import Move
from game.text import format_count, format_list


def _get_orderable_fleet(panel_state: PlayerPanelState) -> Fleet | None:
    """Return the selected fleet if it can be given a move order now."""
    fleet = panel_state.selected_fleet
    return fleet if fleet and not panel_state.get_validation_error(Move(fleet.id, ())) else None


def _build_move_order(
    panel_state: PlayerPanelState, hex_index: HexIndex | None, shift_pressed: bool
) -> Move | None:
    """Return the move that a click on `hex_index` would order, or None if the click is not an order.

    With `shift_pressed`, the move extends the fleet's route. Raises `UserError` if the move is invalid.
    """
    fleet = _get_orderable_fleet(panel_state)
    view = panel_state.view
    if not fleet or hex_index is None:
        return None
    ships = panel_state.list_selected_ships(fleet)
    existing_route = fleet.route if shift_pressed else []
    if hex_index == (existing_route[-1] if existing_route else fleet.hex_index):
        return None
    is_charted = hex_index in view.lanes.adjacency or hex_index in view.mothballed_bases
    if not is_charted and hex_index not in movement.list_destinations(view, fleet.hex_index, ships):
        return None
    order = Move(
        fleet.id,
        tuple(movement.plan_route(view, fleet.hex_index, ships, hex_index, existing_route)),
        frozenset(panel_state.checked_ship_ids),
    )
    order.validate_command(view)
    return order


def _add_supply_line(dynamic_layer: DynamicMapLayer, supply_status: supply.SupplyStatus) -> None:
    dynamic_layer.traces.append(Trace(supply_status.line))
    dynamic_layer.rings += [
        Ring(hex_index, "bad", is_crossed=True) for hex_index in supply_status.blocking_hexes
    ]


def build_dynamic_layer(
    panel_state: PlayerPanelState, hovered_hex: HexIndex | None, shift_pressed: bool
) -> DynamicMapLayer:
    """Return the player's layer, with destinations, supply lines and the route to `hovered_hex`."""
    view = panel_state.view
    fleet = panel_state.selected_fleet
    dynamic_layer = layers.build_dynamic_layer(view, fleet.hex_index if fleet else None)
    badged_hexes = {badge.hex_index for badge in dynamic_layer.badges}
    unsupplied_hexes = {
        other_fleet.hex_index
        for other_fleet in panel_state.own_empire.fleets
        if other_fleet.hex_index not in panel_state.supply_lines
    }
    dynamic_layer.badges += [
        Badge(hex_index, "Out of supply", "bad") for hex_index in sorted(unsupplied_hexes - badged_hexes)
    ]
    if fleet and _get_orderable_fleet(panel_state):
        dynamic_layer.rings += map(
            Ring, movement.list_destinations(view, fleet.hex_index, panel_state.list_selected_ships(fleet))
        )
    elif panel_state.selected_hex is not None:
        dynamic_layer.rings.append(Ring(panel_state.selected_hex))
    try:
        order = _build_move_order(panel_state, hovered_hex, shift_pressed)
    except UserError:
        order = None
    if fleet and order:
        dynamic_layer.arrows.append(Arrow((fleet.hex_index, *order.route), None))
        _add_supply_line(
            dynamic_layer, supply.preview_supply(view, order.list_moving_ships(view), order.route)
        )
    elif "Supply" in panel_state.host.overlays:
        traced_fleets = [fleet] if fleet else panel_state.own_empire.fleets
        for hex_index in dict.fromkeys(other_fleet.hex_index for other_fleet in traced_fleets):
            _add_supply_line(dynamic_layer, panel_state.get_supply_status(hex_index))
    return dynamic_layer


def build_hover_lines(
    panel_state: PlayerPanelState, hex_index: HexIndex, shift_pressed: bool
) -> list[tuple[str, Color]]:
    """Return hover card lines that preview a move to `hex_index`, or else give its supply status."""
    view = panel_state.view
    try:
        order = _build_move_order(panel_state, hex_index, shift_pressed)
    except UserError as error:
        return [(str(error), theme.BAD)]
    if not order:
        if not any(fleet.hex_index == hex_index for fleet in panel_state.own_empire.fleets):
            return []
        supply_status = panel_state.get_supply_status(hex_index)
        return [(supply_status.text, theme.GOOD if supply_status.line else theme.BAD)]
    ships = order.list_moving_ships(view)
    jump_count = len(order.route)
    arrival_text = "arrives this turn" if jump_count == 1 else f"arrives on turn {view.turn + jump_count - 1}"
    lines = [(f"{format_count(jump_count, 'jump')}  ·  {arrival_text}", theme.TEXT)]
    destination_supply = supply.preview_supply(view, ships, order.route)
    lines.append(
        (
            f"Would be {destination_supply.text[0].lower()}{destination_supply.text[1:]}",
            theme.GOOD if destination_supply.line else theme.BAD,
        )
    )
    if hex_index not in view.lanes.adjacency:
        lines.append(("The base deploys here for good", theme.WARN))
    if rival_system_names := [
        view.get_hex_name(stop) for stop in order.route[:-1] if view.list_rivals_at(stop)
    ]:
        lines.append((f"Rival ships at {format_list(rival_system_names, 3)} may halt it", theme.WARN))
    if stranded_ship_names := [ship.name for ship in ships if not view.own_empire.can_jump(ship)]:
        lines.append((f"{format_list(stranded_ship_names, 3)} cannot jump and will stay", theme.WARN))
    return lines


def handle_click(
    panel_state: PlayerPanelState, hex_index: HexIndex | None, marker: Marker | None, shift_pressed: bool
) -> None:
    """Order the selected fleet to `hex_index` if possible, and otherwise change the selection.

    A click on one of the player's own markers always selects.
    """
    is_own_marker = marker is not None and marker.seat == panel_state.own_empire.seat
    try:
        order = None if is_own_marker else _build_move_order(panel_state, hex_index, shift_pressed)
    except UserError as error:
        panel_state.host.show_toast(str(error))
        return
    if order:
        _submit_move(panel_state, order, shift_pressed)
    elif marker and is_own_marker and marker.is_hollow:
        panel_state.set_selection(None, hex_index)
    elif local_fleets := [fleet for fleet in panel_state.own_empire.fleets if fleet.hex_index == hex_index]:
        if panel_state.selected_fleet in local_fleets:
            next_index = (local_fleets.index(panel_state.selected_fleet) + 1) % len(local_fleets)
            panel_state.set_selection(local_fleets[next_index])
        else:
            idle_fleets = [fleet for fleet in local_fleets if not fleet.route]
            panel_state.set_selection((idle_fleets or local_fleets)[0])
    elif hex_index in panel_state.view.lanes.adjacency or hex_index in panel_state.view.mothballed_bases:
        panel_state.set_selection(None, hex_index)
    elif panel_state.selected_fleet or panel_state.selected_hex is not None:
        panel_state.set_selection(None)


def _submit_move(panel_state: PlayerPanelState, order: Move, shift_pressed: bool) -> None:
    origin_hex = panel_state.own_empire.get_fleet(order.fleet).hex_index
    first_ship_id = order.list_moving_ships(panel_state.view)[0].id
    panel_state.host.submit_command(order)
    if shift_pressed:
        panel_state.set_selection(panel_state.own_empire.locate_ships([first_ship_id])[0].fleet)
    else:
        # No fleet stays selected, so that a second click cannot move another fleet.
        has_idle_fleet = any(fleet.hex_index == origin_hex for fleet in panel_state.list_idle_fleets())
        panel_state.set_selection(None, origin_hex if has_idle_fleet else None)
