"""The layout shared by every ruleset's setup scene."""

import pygame
from pygame import Rect

from game.desktop.app import App
from game.desktop.scenes.menu import MainMenu
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.controls import Button


def paint_setup_layout(app: App, ui: Canvas, title: str, detail: str, start_button: Button) -> Rect:
    """Paint the header and the footer with Back and `start_button`. Return the bounds between them."""
    ui.surface.fill(theme.PANEL)
    title_width = ui.draw_text(title, 24, 32, theme.TITLE)
    ui.draw_text(detail, 40 + title_width, 34, theme.BODY, theme.MUTED)
    top, bottom = 56, ui.rect.h - 76
    ui.draw_box(Rect(0, bottom + 6, ui.rect.w, 1), theme.BORDER)
    back_button = Button("Back", lambda: app.show_scene(MainMenu(app)))
    controls.paint_button(ui, Rect(24, bottom + 21, 110, 40), back_button)
    controls.paint_button(
        ui,
        Rect(ui.rect.w - 384, bottom + 18, 360, 46),
        start_button._replace(kind="primary"),
        theme.HEADING,
        radius=9,
    )
    ui.draw_text(
        start_button.error_message,
        ui.rect.w - 404,
        bottom + 41,
        theme.BODY,
        theme.WARN,
        "right",
        ui.rect.w - 700,
    )
    if not ui.focused_key:
        ui.add_shortcut(pygame.K_RETURN, start_button.action, start_button.error_message)
        ui.add_shortcut(pygame.K_ESCAPE, back_button.action)
    return Rect(24, top, ui.rect.w - 48, bottom - top)
