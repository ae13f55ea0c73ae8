"""The dialog for choosing a skirmish ship's class, weapon and style."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game.battle.formatting import format_signed
from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES, Arc
from game.battle.ship_factory import ShipFit
from game.desktop.map_view import silhouettes
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import capture_error_message
from game.ships.designs import Weapon
from game.text import format_count


def format_weapon_name(weapon: Weapon) -> str:
    """Return the capitalized display name of `weapon`."""
    return {"fusion": "Fusion gun", "ion": "Ion cannon"}.get(weapon, weapon.capitalize())


def _format_weapon_description(fit: ShipFit) -> str:
    ship_class = SHIP_CLASSES[fit.rank]
    weapon_range = BATTLE_RULES.ranges[fit.weapon]
    wings_text = f"{format_count(ship_class.shots, 'wing')} of {BATTLE_RULES.fighters_per_wing}"
    torpedoes_text = format_count(ship_class.torpedoes, "torpedo", "torpedoes")
    shots_text = format_count(ship_class.shots, "shot")
    return {
        "torpedoes": f"{torpedoes_text}, range {weapon_range}: double hits, in any arc.",
        "fusion": f"A second shot at {format_signed(BATTLE_RULES.fusion_bonus)}, range {weapon_range}.",
        "ion": f"{shots_text}, range {weapon_range}: each hit is −1 to the target until mended.",
        "interceptors": f"{wings_text}, which hunt other wings and cannot hurt ships.",
        "bombers": f"{wings_text}, which attack ships at +1 for each fighter left.",
    }[fit.weapon]


class FittingDialog(Dialog):
    """Edits `fit`, or a new fit if it is None, and passes up to `max_ship_count` copies to `on_accept`."""

    width = 640

    def __init__(
        self,
        seat: int,
        fit: ShipFit | None,
        max_ship_count: int,
        on_accept: Callable[[list[ShipFit]], object],
    ) -> None:
        super().__init__()
        self.title, self._submit_label = ("Refit this ship", "Refit") if fit else ("Add ships", "Add")
        self._seat = seat
        self._fit = fit or ShipFit(2, "fusion", "sweep")
        self._max_ship_count = max_ship_count
        self._on_accept = on_accept
        self._ship_count = 1

    def _set_field(self, field_name: str, value: object) -> None:
        self._fit = replace(self._fit, **{field_name: value})
        if capture_error_message(self._fit.validate_weapon):
            self._fit = replace(self._fit, weapon="fusion")

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        fit = self._fit
        ship_class = SHIP_CLASSES[self._fit.rank]
        header_rect = column.allocate_row(104, 10)
        ui.draw_box(header_rect, theme.FIELD_BACKGROUND, 9)
        ui.draw_image(
            silhouettes.render_ship(fit.style, fit.rank, self._seat, 0, ui.to_pixels(104)),
            header_rect.x + 72,
            header_rect.centery,
        )
        stat_texts = [
            f"{ship_class.hits}",
            format_signed(ship_class.attack),
            f"{ship_class.move}",
            f"{ship_class.defense}",
            f"{fit.points:,}",
        ]
        cells = controls.split_rect(header_rect.move_to(x=header_rect.x + 140, w=header_rect.w - 150), 5)
        for cell, label, stat_text in zip(
            cells, ("Hits", "Attack", "Move", "Defence", "Points"), stat_texts, strict=True
        ):
            ui.draw_text(label.upper(), cell.centerx, cell.centery - 16, theme.CAPS, theme.MUTED, "centre")
            ui.draw_text(stat_text, cell.centerx, cell.centery + 10, theme.TITLE, align="centre")
        class_names = {rank: ranked_class.name for rank, ranked_class in enumerate(SHIP_CLASSES)}
        controls.paint_radio_group(
            ui,
            column.add_labeled_row("Class", 510),
            "Class",
            class_names,
            fit.rank,
            partial(self._set_field, "rank"),
        )
        weapons = list(SHIP_CLASSES[-1].points)
        for cell, weapon in zip(
            controls.split_rect(column.add_labeled_row("Weapon", 510), len(weapons), 3), weapons, strict=True
        ):
            error_message = capture_error_message(replace(fit, weapon=weapon).validate_weapon)
            button = Button(
                format_weapon_name(weapon), partial(self._set_field, "weapon", weapon), error_message
            )
            controls.paint_button(
                ui,
                cell,
                button._replace(kind="chosen" if weapon == fit.weapon else "plain"),
                theme.SMALL,
                radius=6,
            )
        style_labels = {style: style.capitalize() for style in BATTLE_RULES.arcs}
        controls.paint_radio_group(
            ui,
            column.add_labeled_row("Style", 510),
            "Style",
            style_labels,
            fit.style,
            partial(self._set_field, "style"),
        )
        on_change = partial(setattr, self, "_ship_count")
        controls.paint_number_field(
            ui,
            column.add_labeled_row("Number", 510).move_to(w=100),
            "Number",
            self._ship_count,
            on_change,
            1,
            self._max_ship_count,
        )
        column.add_gap(4)
        arcs_text = ", ".join(
            f"{arc.label} {format_signed(modifier)}"
            for arc, modifier in zip(Arc, BATTLE_RULES.arcs[fit.style], strict=True)
        )
        column.add_note(
            f"{format_weapon_name(fit.weapon)}: {_format_weapon_description(fit)}",
            theme.TEXT,
            theme.TextStyle(13),
        )
        column.add_note(
            f"Laser, range {BATTLE_RULES.ranges['laser']}: {arcs_text}.", theme.TEXT, theme.TextStyle(13)
        )

    def get_buttons(self) -> list[Button]:
        error_message = (
            ""
            if 1 <= self._ship_count <= self._max_ship_count
            else f"The number must be from 1 to {self._max_ship_count}."
        )
        return [
            Button(
                self._submit_label,
                self.wrap_with_close(lambda: self._on_accept([self._fit] * self._ship_count)),
                error_message,
                kind="primary",
            )
        ]
