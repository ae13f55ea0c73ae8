"""The tutorial's lesson card, and the outline around the control that it refers to."""

import pygame
from pygame import Rect

from game.desktop.game_screen.panels import Lesson
from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column

_CARD_WIDTH = 350
_TASK_STYLE = theme.TextStyle(14, True)


def paint_lesson(ui: Canvas, bounds: Rect, lesson: Lesson) -> None:
    """Paint `lesson` as a card at the top left of `bounds`."""
    content_width = _CARD_WIDTH - 32
    text_lines = ui.wrap_text(lesson.text, theme.BODY, content_width)
    task_lines = ui.wrap_text(lesson.task, _TASK_STYLE, content_width)
    line_count = len(text_lines) + len(task_lines)
    frame = Rect(bounds.x + 12, bounds.y + 12, _CARD_WIDTH, 126 + line_count * theme.BODY.line_height)
    ui.draw_box(frame, theme.PANEL, 10, theme.WARN)
    ui.add_hit_region("Guide", frame)
    column = Column(ui, Rect(frame.x + 16, frame.y + 4, content_width, frame.h))
    column.add_heading(lesson.heading)
    column.add_title(lesson.title)
    column.add_note(lesson.text, theme.TEXT, theme.BODY)
    column.add_note(lesson.task, theme.WARN, _TASK_STYLE)
    column.add_gap(4)
    column.add_buttons(lesson.buttons, 30)


def highlight_control(ui: Canvas, name: str) -> None:
    """Outline the first visible hit region called `name`, if there is one."""
    visible_regions = (region for region in ui.hit_regions if region.key[0] == name and region.pixel_rect.h)
    if region := next(visible_regions, None):
        outline_rect = region.pixel_rect.inflate(ui.to_pixels(8), ui.to_pixels(8))
        pygame.draw.rect(ui.surface, theme.WARN, outline_rect, max(1, ui.to_pixels(2)), ui.to_pixels(11))
