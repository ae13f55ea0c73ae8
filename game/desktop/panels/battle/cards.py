"""A ship or a wing in the side panel: its icon, damage track and statistics."""

from pygame import Rect

from game.battle import gunnery
from game.battle.formatting import format_fit, format_signed
from game.battle.rule_data import BATTLE_RULES
from game.battle.state import FULL_STRENGTH, Battle, Ship, ShipStatus, Wing
from game.desktop.map_view import silhouettes
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas, Tooltip
from game.desktop.widgets.column import Column
from game.text import capitalize_first, format_count

_MAX_TRACK_BOXES = 48
_DAMAGE_BAND_COLORS = theme.GOOD, theme.blend_colors(theme.GOOD, theme.WARN, 0.6), theme.WARN, theme.BAD


def paint_unit_icon(ui: Canvas, unit: Ship | Wing, x: float, y: float, size: int) -> None:
    """Paint the sprite of `unit` centered on (`x`, `y`). `size` is in layout units."""
    if isinstance(unit, Wing):
        image = silhouettes.render_wing(
            unit.seat, unit.fighters, unit.weapon == "bombers", ui.to_pixels(size * 0.75)
        )
    else:
        is_wreck = unit.status in (ShipStatus.HULK, ShipStatus.EXPLODED, ShipStatus.STRUCK)
        image = silhouettes.render_ship(
            unit.style, unit.rank, None if is_wreck else unit.seat, 0, ui.to_pixels(size)
        )
    ui.draw_image(image, x, y)


def paint_damage_track(ui: Canvas, rect: Rect, ship: Ship) -> None:
    """Paint the track of `ship` as boxes colored by damage band, or as a bar if they do not fit.

    Damage darkens the boxes from the right.
    """
    if ship.track > min(_MAX_TRACK_BOXES, rect.w // 4):
        remaining_fraction = max(0, 1 - ship.damage / ship.track)
        controls.paint_progress_bar(ui, rect, remaining_fraction, _DAMAGE_BAND_COLORS[ship.damage_band])
        return
    gap = 2 if rect.w > 8 * ship.track else 1
    for box_index, cell in enumerate(reversed(controls.split_rect(rect, ship.track, gap))):
        ui.draw_box(
            cell,
            theme.BORDER if box_index < ship.damage else _DAMAGE_BAND_COLORS[4 * box_index // ship.track],
            1,
        )


def format_unit_kind(unit: Ship | Wing) -> str:
    """Return a wing's fighter count and type, or a ship's design and fit."""
    if isinstance(unit, Wing):
        return format_count(unit.fighters, unit.weapon.removesuffix("s"))
    return f"{unit.design} · {format_fit(unit).lower()}" if unit.design else format_fit(unit)


def list_condition_labels(battle: Battle, ship: Ship) -> list[str]:
    """Return the conditions of `ship` that its damage track and statistics do not show."""
    if ship.status is ShipStatus.STRUCK:
        return [f"Struck to {battle.get_side(ship.captor or 0).name}"]
    if not ship.is_operational:
        return [capitalize_first(ship.status)]
    return [
        text
        for applies, text in (
            (ship.jumping, "Holding fire, to leave by FTL"),
            (ship.weapon == "torpedoes", f"{format_count(ship.torpedoes, 'torpedo', 'torpedoes')} left"),
            (ship.ion_hits, format_count(ship.ion_hits, "ion hit")),
            (ship.cell in battle.asteroids, "Among asteroids"),
            (ship.strength != FULL_STRENGTH, f"{ship.points:,} points, {ship.strength}% strength"),
            (not ship.can_jump, "Cannot jump"),
        )
        if applies
    ]


def build_stat_rows(battle: Battle, ship: Ship) -> list[tuple[str, str, Tooltip]]:
    """Return the label, value and breakdown tooltip of the attack, move and defense of `ship`."""
    ship_class = ship.ship_class
    rows: list[tuple[str, str, Tooltip]] = []
    penalties = [
        (label, -modifier)
        for label, modifier in (("Damage", ship.damage_band), ("Ion hits", ship.ion_hits))
        if modifier
    ]
    asteroid_modifiers = (
        [("Asteroids", BATTLE_RULES.asteroid_defense)] if ship.cell in battle.asteroids else []
    )
    for label, base_value, current_value, extra_modifiers in (
        ("Attack", format_signed(ship_class.attack), format_signed(ship.attack), []),
        ("Move", str(ship_class.move), str(ship.move), []),
        ("Defence", str(ship_class.defense), str(gunnery.compute_defense(battle, ship)), asteroid_modifiers),
    ):
        modifier_rows = [
            (cause, format_signed(modifier)) for cause, modifier in (*penalties, *extra_modifiers)
        ]
        rows.append(
            (label, current_value, [(ship_class.name, base_value), *modifier_rows, (label, current_value)])
        )
    return rows


def paint_unit(column: Column, battle: Battle, unit: Ship | Wing) -> None:
    """Paint the icon and name of `unit` and, for a ship, its damage track, statistics and conditions."""
    ui = column.ui
    header_rect = column.allocate_row(48, 4)
    paint_unit_icon(ui, unit, header_rect.x + 26, header_rect.centery, 52)
    ui.draw_text(unit.name, header_rect.x + 62, header_rect.y + 13, theme.TITLE, max_width=header_rect.w - 62)
    ui.draw_text(
        format_unit_kind(unit),
        header_rect.x + 62,
        header_rect.y + 37,
        theme.TextStyle(13),
        theme.MUTED,
        max_width=header_rect.w - 62,
    )
    if isinstance(unit, Wing):
        return
    track_rect = column.allocate_row(12, 8)
    remaining_text = f"{max(0, unit.track - unit.damage)} of {unit.track} left"
    paint_damage_track(ui, track_rect.move_to(w=track_rect.w - 88), unit)
    ui.draw_text(
        remaining_text, track_rect.right, track_rect.centery, theme.SMALL_STRONG, theme.TEXT, "right"
    )
    ui.add_hit_region(
        "Damage track",
        track_rect,
        tooltip="Hits left. Each quarter lost is another −1 to move, defence and all but torpedo fire.",
    )
    for cell, (label, value, tooltip) in zip(
        controls.split_rect(column.allocate_row(30), 3), build_stat_rows(battle, unit), strict=True
    ):
        controls.paint_card(ui, cell, label, None, tooltip)
        ui.draw_text(label, cell.x + 10, cell.centery, theme.SMALL, theme.MUTED)
        text_color = theme.WARN if unit.penalty else theme.TEXT
        ui.draw_text(value, cell.right - 10, cell.centery, theme.STRONG, text_color, "right")
    # Add the line even if it is empty, so that the buttons below have the same position for every ship.
    column.add_note(" · ".join(list_condition_labels(battle, unit)))
