"""Labels for the kinds of player, and the dialog that configures a quick solo game's rivals."""

from functools import partial

from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.dialog import Dialog
from game.engine.seats import DIFFICULTY_LEVELS, HUMAN
from game.storage.profile import Profile
from game.storage.settings import MAX_RIVALS, Settings
from game.text import format_count

PLAYER_KIND_LABELS = {HUMAN: "Person", **{level: level.capitalize() for level in DIFFICULTY_LEVELS}}
PLAYER_KIND_TOOLTIPS = (
    "Someone at this computer",
    "The computer: slow to spread, and careless of its borders",
    "The computer: it spreads, guards what it has, and picks its fights",
    "The computer: it is quicker, plans further ahead, and turns on the leader",
)


def format_rivals_label(settings: Settings) -> str:
    """Return a label such as "2 easy rivals" for `settings`, or "Sandbox" if there are none."""
    return format_count(settings.rivals, f"{settings.level} rival") if settings.rivals else "Sandbox"


class RivalsDialog(Dialog):
    """Edits the rival count and difficulty in `profile`, saving each change immediately."""

    title, dismiss_label = "Rivals in a quick solo game", "Close"

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile

    def _save_setting(self, field_name: str, value: object) -> None:
        setattr(self._profile.settings, field_name, value)
        self._profile.save_settings()

    def paint_body(self, column: Column) -> None:
        ui, settings = column.ui, self._profile.settings
        count_labels = {count: str(count or "None") for count in range(MAX_RIVALS + 1)}
        controls.paint_radio_group(
            ui,
            column.add_labeled_row("Rivals", 320),
            "Rivals",
            count_labels,
            settings.rivals,
            partial(self._save_setting, "rivals"),
        )
        if settings.rivals:
            level_labels = {level: PLAYER_KIND_LABELS[level] for level in DIFFICULTY_LEVELS}
            controls.paint_radio_group(
                ui,
                column.add_labeled_row("Level", 320),
                "Level",
                level_labels,
                settings.level,
                partial(self._save_setting, "level"),
                PLAYER_KIND_TOOLTIPS[1:],
            )
        column.add_note(
            "A Short war on a fresh map. For other rules, or friends as well, use New campaign."
            if settings.rivals
            else "A sandbox: a fresh map to explore, with no turn limit. It ends when you hold every system."
        )
