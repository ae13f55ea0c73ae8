"""The dialog for typing or pasting a player's orders, with a preview of each line."""

from functools import partial
from pathlib import Path
from typing import Any

import pygame

from game.campaign.messages import read_message_file, split_order_lines
from game.campaign.order_parser import OrderParser
from game.campaign.quoting import is_quoted
from game.desktop.game_screen.panels import PanelHost
from game.desktop.widgets import controls, theme
from game.desktop.widgets.canvas import Canvas
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.desktop.widgets.encoding_picker import EncodingPicker
from game.errors import require
from game.text import format_count

_MAX_LINE_LENGTH = 400


def _append_message(texts: list[str], message: str) -> list[str]:
    """Return `texts` followed by the lines of `message`. Raises `UserError` if a line is too long."""
    lines = split_order_lines("\n".join([*texts, *split_order_lines(message)]))
    require(
        all(len(line) <= _MAX_LINE_LENGTH or is_quoted(line) for line in lines),
        f"A line is over the limit of {_MAX_LINE_LENGTH} characters.",
    )
    return [line[:_MAX_LINE_LENGTH] for line in lines]


class TypedOrdersDialog(Dialog):
    """Parses lines of text with `parser`, and submits their orders as one command."""

    width = 820
    handles_paste = True

    def __init__(self, host: PanelHost, player_name: str, parser: OrderParser[Any, Any]) -> None:
        super().__init__()
        self.title = f"Typed orders for {player_name}"
        self._host = host
        self._parser = parser
        # A draft lasts for the phase, so that pressing Escape by accident does not lose a long message.
        self._line_texts = host.get_draft("typed orders", list[str], [""])
        self._set_texts(list(self._line_texts))
        self.initial_focus = f"Line {len(self._line_texts)}"

    def _set_texts(self, texts: list[str]) -> None:
        # Reloading a dropped file would discard this edit.
        self._encoding_picker: EncodingPicker | None = None
        self._show_texts(texts)

    def _show_texts(self, texts: list[str]) -> None:
        """Display and parse `texts`, keeping an empty line at the end for typing."""
        self._line_texts[:] = texts if texts and not texts[-1] else [*texts, ""]
        self._parsed_lines = self._parser.parse_lines(self._line_texts)

    def _replace_line(self, index: int, text: str | None) -> None:
        """Replace the line at `index` with `text`, or remove the line if `text` is None."""
        replacement = [] if text is None else [text]
        self._set_texts([*self._line_texts[:index], *replacement, *self._line_texts[index + 1 :]])

    def _clear_lines(self, ui: Canvas) -> None:
        self._set_texts([])
        ui.focused_key = "Line 1", 0

    def handle_paste(self, text: str) -> None:
        has_lines = any(self._line_texts)
        self._set_texts(_append_message(self._line_texts, text))
        self.scroll.offset = max(0, self.scroll.content_height - 80) if has_lines else 0

    def handle_file_drop(self, path: Path) -> None:
        earlier_texts = list(self._line_texts)

        def load_file(encoding: str | None) -> str:
            self._show_texts(earlier_texts)
            decoded = read_message_file(path, encoding)
            self._show_texts(_append_message(earlier_texts, decoded.text))
            return " ".join(decoded.warnings)

        self._encoding_picker = EncodingPicker(load_file)
        self.scroll.offset = 0

    def paint_body(self, column: Column) -> None:
        ui = column.ui
        column.add_note("One order a line, in any case. Names may be cut short. For example:")
        column.add_note(" · ".join(self._parser.list_examples()), theme.TEXT)
        valid_texts = [line.text for line in self._parsed_lines if not line.is_invalid]
        remove_invalid_button = Button(
            "Remove the bad lines",
            partial(self._set_texts, valid_texts),
            "None is bad." if valid_texts == self._line_texts else "",
            "Such as a greeting",
        )
        column.add_buttons(
            [
                Button("Paste", lambda: self.handle_paste(pygame.scrap.get_text())),
                remove_invalid_button,
                Button("Clear", partial(self._clear_lines, ui)),
            ],
            28,
        )
        if self._encoding_picker:
            self._encoding_picker.paint_controls(column)
        for index, line in enumerate(self._parsed_lines):
            rect = column.allocate_row(30, 2)
            if column.is_visible(rect):
                field_rect = rect.move_to(w=rect.w - 32)
                on_change = partial(self._replace_line, index)
                controls.paint_text_field(
                    ui, field_rect, f"Line {index + 1}", line.text, on_change, _MAX_LINE_LENGTH
                )
                ui.hit_regions[-1].enter_moves_focus = bool(line.text)
            if line.text and column.is_visible(rect):
                remove_button = Button(f"Remove line {index + 1}", partial(self._replace_line, index, None))
                region = controls.paint_icon_button(
                    ui, rect.move_to(x=rect.right - 28, w=28), "close", remove_button
                )
                region.is_tab_stop = False
            if is_quoted(line.text):
                column.add_note("Ignored: quoted from an earlier message.")
            elif line.description:
                if line.is_invalid:
                    column.add_note(f"Line {index + 1}: {line.description}", theme.BAD)
                else:
                    column.add_note(line.description, theme.GOOD)
            if line.warning:
                column.add_note(line.warning, theme.WARN)

    def _submit_orders(self, orders: tuple[Any, ...]) -> None:
        self._host.submit_command(self._parser.create_batch(orders))
        self._line_texts.clear()

    def get_status_text(self) -> str:
        return "Ctrl+V pastes a whole message. Enter on an empty line gives the orders."

    def get_buttons(self) -> list[Button]:
        orders = tuple(order for line in self._parsed_lines for order in line.orders)
        first_error = next(
            (
                f"Line {line_number}: {line.description}"
                for line_number, line in enumerate(self._parsed_lines, 1)
                if line.is_invalid
            ),
            "",
        )
        error_message = first_error or ("" if orders else "Type or paste some orders first.")
        submit_button = Button(
            f"Give {format_count(len(orders), 'order')}",
            self.wrap_with_close(partial(self._submit_orders, orders)),
            error_message,
            kind="primary",
        )
        return [submit_button]
