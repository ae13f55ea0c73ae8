"""One ship's list row and details dialog."""

from collections.abc import Sequence

from pygame import Rect

from game.battle.formatting import format_battle_stats
from game.campaign.orders import validate_order, validate_phase
from game.desktop.panels.derek.design_form import RefitDialog
from game.desktop.panels.derek.panel_state import PlayerPanelState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog, RenameDialog
from game.desktop.widgets.theme import Color
from game.errors import capture_error_message
from game.rulesets.derek.economy import compute_upkeep
from game.rulesets.derek.empire import Empire, Ship
from game.rulesets.derek.ships import RenameShip, Scuttle
from game.rulesets.derek.yards import CancelRefit, OrderRefit, get_refit_allowance
from game.ships.designs import Design
from game.text import format_list


def format_design_kind(design: Design) -> str:
    """Return the name of `design` with its role, or with its size class if it has no role."""
    return f"{design.name} · {(design.role or design.size_class.label).lower()}"


def format_ship_detail(empire: Empire, ship: Ship) -> tuple[str, Color]:
    """Return the design name of `ship` with its most important condition, and the color for the text."""
    design = empire.get_design(ship)
    for applies, note, color in (
        (ship.arrears, f"owes {ship.arrears}", theme.BAD),
        (ship.must_withdraw, "must withdraw", theme.WARN),
        (ship.refit, f"in refit to turn {ship.refit.due if ship.refit else 0}", theme.WARN),
        (ship.spent, "needs rearming", theme.WARN),
        (ship.deployed, "deployed", theme.MUTED),
        (ship.cargo, f"{ship.cargo:,} points in hold", theme.MUTED),
        (not design.ftl, "no FTL", theme.MUTED),
    ):
        if applies:
            return f"{design.name} · {note}", color
    return format_design_kind(design), theme.MUTED


def paint_hull_bar(ui: Canvas, rect: Rect, remaining_hull: int, max_hull: int) -> None:
    """Paint `remaining_hull` out of `max_hull` as text above a bar."""
    if remaining_hull == max_hull:
        color = theme.GOOD
    elif remaining_hull * 2 > max_hull:
        color = theme.WARN
    else:
        color = theme.BAD
    ui.draw_text(
        f"{remaining_hull} / {max_hull}", rect.right, rect.centery - 9, theme.SMALL, theme.MUTED, "right"
    )
    controls.paint_progress_bar(
        ui, Rect(rect.x, rect.centery + 7, rect.w, 6), remaining_hull / max_hull, color
    )


def build_scuttle_button(panel_state: PlayerPanelState, ships: Sequence[Ship]) -> Button:
    """Return a button that scuttles `ships` after a confirmation."""
    button = panel_state.build_order_button("Scuttle", Scuttle(tuple(ship.id for ship in ships)))
    text = (
        f"{format_list(ship.name for ship in ships)} will be destroyed, with any cargo. Nothing is refunded."
    )
    return button._replace(
        action=lambda: panel_state.host.open_dialog(
            MessageDialog("Scuttle?", text, button._replace(kind="danger"))
        )
    )


class ShipDialog(Dialog):
    """Shows the statistics of the ship `ship_id`, with buttons to scuttle, rename and refit it."""

    width = 520
    dismiss_label = "Close"

    def __init__(self, panel_state: PlayerPanelState, ship_id: int) -> None:
        super().__init__()
        self._panel_state = panel_state
        self._ship, self._hex_index, _ = panel_state.own_empire.locate_ships([ship_id])[0]
        self.title = self._ship.name

    def paint_body(self, column: Column) -> None:
        own_empire = self._panel_state.own_empire
        ship = self._ship
        design = own_empire.get_design(ship)
        rows = [
            ("Design", format_design_kind(design) + (", refitted" if ship.refitted else "")),
            ("At", self._panel_state.view.get_hex_name(self._hex_index)),
            ("Mass", f"{design.mass:,} ({design.size_class.label.lower()})"),
            ("Cost", f"{design.cost:,} (upkeep about {compute_upkeep(design.cost):,})"),
            ("Hull boxes", f"{own_empire.get_remaining_hull(ship)} of {design.hull}"),
        ]
        for consumable in design.consumables:
            remaining_count = consumable.count - ship.spent.get(consumable.kind, 0)
            rows.append((f"Consumable: {consumable.kind}", f"{remaining_count} of {consumable.count}"))
        if design.cargo:
            rows.append(("Cargo", f"{ship.cargo:,} of {own_empire.get_cargo_capacity(ship):,} points"))
        if design.armed:
            rows.append(("Battle fit", f"{design.weapon}, {design.style}"))
        if ship.arrears:
            rows.append(("Arrears", f"{ship.arrears:,}"))
        if ship.refit:
            rows.append(("Refit", f"under way, done on turn {ship.refit.due}"))
        else:
            rows.append(("Refit", f"up to {get_refit_allowance(ship):,} points"))
        for label, value in rows:
            column.add_value_row(label, value)
        # The leading traits are the consumables and the cargo, which already have rows.
        listed_trait_count = len(design.consumables) + (1 if design.cargo else 0)
        if traits := design.trait_labels[listed_trait_count:]:
            column.add_value_row("Also", ", ".join(traits))
        column.add_note(format_battle_stats(design))

    def get_buttons(self) -> list[Button]:
        panel_state = self._panel_state
        ship = self._ship
        host = self._panel_state.host
        rename_dialog = RenameDialog(
            ship.name,
            lambda name: validate_order(panel_state.view, RenameShip(ship.id, name)),
            lambda name: host.submit_command(RenameShip(ship.id, name)),
        )
        empty_refit = OrderRefit(ship.id, panel_state.own_empire.get_design(ship), 0, 0)
        refit_error = capture_error_message(
            lambda: validate_phase(panel_state.view, empty_refit)
        ) or capture_error_message(lambda: empty_refit.validate_ship(panel_state.view))
        scuttle_button = build_scuttle_button(panel_state, [ship])
        rename_error = panel_state.get_validation_error(RenameShip(ship.id, ship.name))
        rename_button = Button("Rename", lambda: host.open_dialog(rename_dialog), rename_error)
        if ship.refit:
            refit_button = panel_state.build_order_button("Cancel refit", CancelRefit(ship.id))
        else:
            refit_button = Button(
                "Refit", lambda: host.open_dialog(RefitDialog(panel_state, ship)), refit_error
            )
        buttons = [scuttle_button, rename_button, refit_button]
        return [button._replace(action=self.wrap_with_close(button.action)) for button in buttons]
