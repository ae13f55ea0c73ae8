"""Rule help, and the list of controls."""

from functools import partial

from msgspec import Struct
from pygame import Rect

from game.desktop.game_screen.panels import HelpTopic, Panels
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.engine.options import describe_option, format_option, get_option_fields
from game.resources import ASSETS_DIRECTORY

_CURTAIN_HELP = "Curtain: Space lifts it. H drops it at once."
_CONTROLS_HELP = (
    "Cancel: Right-click or Escape drops the selection; Escape again opens the menu. "
    "Ctrl+Z undoes, back to the last hand-over or roll of the dice.",
    "Panels: Enter presses the big button. 1 to 5 open the tabs. Tab moves between controls. "
    "Page Up and Page Down scroll.",
    "Window: F1 opens these rules. F11 is full screen.",
    "Projector: Open it from the menu. F9 blanks it. With the pointer on the map, P pings and L closes in.",
)
_CONTENTS_WIDTH = 170


def read_help_topics(name: str, options: Struct, **template_values: object) -> list[HelpTopic]:
    """Return the topics in `assets/help/{name}.md`, followed by a topic that lists `options`.

    The file is a format string. Its fields are the option keys (replaced by their descriptions), `options`
    itself, and `template_values`.
    """
    fields = get_option_fields(type(options))
    descriptions = {key: describe_option(options, key) for key in fields}
    template = (ASSETS_DIRECTORY / "help" / f"{name}.md").read_text(encoding="utf-8")
    text = template.format(**descriptions, **template_values, options=options)
    pages = [page.strip().splitlines() for page in text.split("# ")[1:]]
    house_rules = [
        f"{field.title} ({format_option(options, key)}): {descriptions[key]}" for key, field in fields.items()
    ]
    return [*(HelpTopic(title, lines) for title, *lines in pages), HelpTopic("House rules", house_rules)]


class HelpDialog(Dialog):
    """Shows the ruleset's help topics, the map legend and the controls."""

    title, width, dismiss_label = "Rules", 860, "Close"

    def __init__(self, panels: Panels, has_curtain: bool) -> None:
        super().__init__()
        topics, current_topic_index = panels.get_help_topics()
        legend_topic = HelpTopic(
            "Map legend", [f"{name}: {description}" for name, description in panels.legend.items()]
        )
        curtain_help = [_CURTAIN_HELP] if has_curtain else []
        controls_topic = HelpTopic("Controls", [*panels.controls_help, *curtain_help, *_CONTROLS_HELP])
        self._topics = [*topics, legend_topic, controls_topic]
        self._selected_topic = topics[current_topic_index]

    def _select_topic(self, topic: HelpTopic) -> None:
        self._selected_topic, self.scroll.offset = topic, 0

    def paint_body(self, column: Column) -> None:
        ui, top = column.ui, column.y
        for index, topic in enumerate(self._topics):
            button = Button(
                topic.title,
                partial(self._select_topic, topic),
                kind="chosen" if topic is self._selected_topic else "plain",
            )
            rect = Rect(column.x, column.viewport.y + index * 38, _CONTENTS_WIDTH, 33)
            controls.paint_button(ui, rect, button)
        column.x += _CONTENTS_WIDTH + 24
        column.width -= _CONTENTS_WIDTH + 24
        for paragraph in self._selected_topic.paragraphs:
            heading, _, text = paragraph.partition(": ")
            ui.draw_text(heading, column.x, column.allocate_row(20, 0).centery, theme.STRONG, ui.accent)
            column.add_note(text, theme.TEXT, theme.BODY)
            column.add_gap(4)
        # A minimum height, so that the topic buttons do not move when the topic changes.
        column.y = max(column.y, top + 552)
