"""The top bar and the side panel."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import Rect

from game.desktop.game_screen.panels import Alert, StatusValue
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Action, Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.engine.events import PUBLIC, Viewer
from game.match.match import Match
from game.text import format_list

TOP_BAR_HEIGHT = 52
SIDE_PANEL_WIDTH = 360


def paint_top_bar(
    ui: Canvas,
    match: Match,
    viewer: Viewer,
    turn_label: str,
    phases: Sequence[tuple[str, bool]],
    status_values: Sequence[StatusValue],
    buttons: Sequence[Button],
) -> None:
    """Paint the viewer's name, `turn_label`, `phases`, `status_values` and `buttons`, left to right."""
    ui.draw_box(Rect(0, 0, ui.rect.w + 1, TOP_BAR_HEIGHT), theme.PANEL)
    ui.draw_box(Rect(0, TOP_BAR_HEIGHT - 1, ui.rect.w + 1, 1), theme.BORDER)
    y = TOP_BAR_HEIGHT // 2
    extra_width = ui.rect.w - 1280
    right = ui.rect.w - 10 - 64 * len(buttons)
    controls.paint_button_row(ui, Rect(right, y - 16, 64 * len(buttons), 32), buttons)
    right -= 8
    for status_value in reversed(status_values):
        value_width = ui.measure_text(status_value.value, theme.HEADING)
        label_width = ui.measure_text(status_value.label, theme.CAPS)
        width = max(value_width, label_width + 14, 56) + 20 + min(extra_width // 16, 24)
        right -= width
        rect = Rect(right, 4, width, TOP_BAR_HEIGHT - 9)
        region = ui.add_hit_region(status_value.label, rect, status_value.action, status_value.tooltip)
        if ui.is_hovered(region) or ui.get_focus_border(region):
            ui.draw_box(rect, theme.CARD, 6, ui.get_focus_border(region))
        ui.draw_text(status_value.label.upper(), right + 10, y - 11, theme.TextStyle(10), theme.MUTED)
        value_color = theme.TEXT if status_value.tone == "plain" else theme.TONE_COLORS[status_value.tone]
        ui.draw_text(status_value.value, right + 10, y + 7, theme.HEADING, value_color)
    phase_widths = [ui.measure_text(label, theme.TextStyle(13, True)) + 28 for label, _ in phases]
    viewer_name = format_list(match.names[seat] for seat in viewer.seats) or (
        "Referee" if viewer.referee else "The table"
    )
    if viewer == PUBLIC and not match.rules.has_secrets:
        viewer_name = match.file.metadata.title
    title_width = (
        48
        + 24 * len(viewer.seats[:4])
        + ui.measure_text(viewer_name, theme.HEADING)
        + ui.measure_text(turn_label, theme.BODY)
    )
    x = min(right - sum(phase_widths) - 6 * len(phase_widths) - 6, max(title_width, 340 + extra_width // 4))
    title_right = x - 16
    for (label, is_current), width in zip(phases, phase_widths, strict=True):
        ui.draw_box(Rect(x, y - 15, width, 30), ui.accent if is_current else theme.CARD, 15)
        text_color = theme.DARK_TEXT if is_current else theme.MUTED
        ui.draw_text(label, x + width / 2, y, theme.TextStyle(13, is_current), text_color, "centre")
        x += width + 6
    x = 16
    for seat in viewer.seats[:4]:
        ui.draw_emblem(seat, x + 8, y, 16)
        x += 24
    max_name_width = title_right - x - ui.measure_text(turn_label, theme.BODY) - 8
    if len(viewer.seats) > 1 and ui.measure_text(viewer_name, theme.HEADING) > max_name_width:
        viewer_name = "All sides" if len(viewer.seats) > 2 else "Both sides"
    x += ui.draw_text(viewer_name, x, y, theme.HEADING, max_width=max_name_width)
    ui.draw_text(turn_label, x + 14, y + 1, theme.BODY, theme.MUTED)


def paint_side_panel(
    ui: Canvas,
    tabs: Sequence[str],
    active_tab: str,
    show_tab: Callable[[str], object],
    alerts: Sequence[Alert],
    primary_button: Button,
    open_dialog: Callable[[Dialog], object],
) -> Rect:
    """Paint the tab bar, `alerts` and `primary_button`. Return the bounds for the active tab's content."""
    panel = Rect(
        ui.rect.w - SIDE_PANEL_WIDTH, TOP_BAR_HEIGHT, SIDE_PANEL_WIDTH + 1, ui.rect.h - TOP_BAR_HEIGHT + 1
    )
    ui.draw_box(panel, theme.PANEL)
    ui.draw_box(Rect(panel.x, TOP_BAR_HEIGHT, 1, panel.h), theme.BORDER)
    x, width = panel.x + 16, SIDE_PANEL_WIDTH - 32
    label_widths = [ui.measure_text(name, theme.STRONG) for name in tabs]
    tab_x = x
    padding = (width - sum(label_widths)) // len(tabs)
    for name, label_width in zip(tabs, label_widths, strict=True):
        rect = Rect(tab_x, TOP_BAR_HEIGHT + 4, label_width + padding, 36)
        tab_x = rect.right
        region = ui.add_hit_region(f"{name} tab", rect, partial(show_tab, name))
        if ui.get_focus_border(region):
            ui.draw_box(rect, theme.PANEL, 6, theme.TEXT)
        text_color = theme.TEXT if name == active_tab or ui.is_hovered(region) else theme.MUTED
        ui.draw_text(
            name, rect.centerx, rect.centery, theme.TextStyle(14, name == active_tab), text_color, "centre"
        )
        if name == active_tab:
            ui.draw_box(Rect(rect.x + 6, rect.bottom - 3, rect.w - 12, 3), ui.accent, 1)
    bottom = ui.rect.h - 62
    controls.paint_button(
        ui, Rect(x, bottom, width, 48), primary_button._replace(kind="primary"), theme.HEADING, radius=9
    )
    visible_alerts = alerts[: 2 if ui.rect.h < 860 else 3]
    if visible_alerts:
        bottom -= 34 + 51 * len(visible_alerts)
        column = Column(ui, Rect(x, bottom, width, ui.rect.h))
        column.add_heading("Before you go on")
        if len(visible_alerts) < len(alerts):
            more_button = Button(
                f"{len(alerts) - len(visible_alerts)} more", lambda: open_dialog(_AlertListDialog(alerts))
            )
            controls.paint_button(
                ui, Rect(x + width - 70, bottom + 4, 70, 21), more_button, theme.SMALL, "More attention"
            )
        _paint_alerts(column, visible_alerts, lambda action: action)
    return Rect(x, TOP_BAR_HEIGHT + 48, width, bottom - TOP_BAR_HEIGHT - 54)


def _paint_alerts(column: Column, alerts: Sequence[Alert], wrap_action: Callable[[Action], Action]) -> None:
    for alert, rect in column.iter_visible_rows(alerts, 46, 5):
        title_width = column.ui.measure_text(alert.title, theme.STRONG)
        detail_width = column.ui.measure_text(alert.detail, theme.SMALL)
        tooltip = f"{alert.title}. {alert.detail}." if max(title_width, detail_width) > rect.w - 26 else ""
        color = theme.TONE_COLORS[alert.tone]
        controls.paint_card(
            column.ui, rect, alert.title, wrap_action(alert.action), tooltip, stripe_color=color
        )
        controls.paint_title_and_detail(column.ui, rect, alert.title, alert.detail, 14)


class _AlertListDialog(Dialog):
    title, dismiss_label = "Before you go on", "Close"

    def __init__(self, alerts: Sequence[Alert]) -> None:
        super().__init__()
        self._alerts = alerts

    def paint_body(self, column: Column) -> None:
        _paint_alerts(column, self._alerts, self.wrap_with_close)
