"""The choice offered when the open campaign's file no longer holds the game on screen."""

from game.desktop.scenes.recovery_dialogs import format_version
from game.desktop.widgets.canvas import Action
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.storage.campaign_file import CampaignFile
from game.storage.history import Relation
from game.storage.synced_file import DiskStatus


def build_conflict_dialog(
    file: CampaignFile,
    status: DiskStatus,
    keep_displayed_game: Action,
    adopt_file_game: Action,
    save_as_button: Button,
) -> MessageDialog:
    """Return the dialog for `status`. No button is primary, so a stray Enter chooses nothing."""
    file_name = file.path.name
    safe_text = "The game on screen is safe, but no order can be given until it has a file."
    if status.head and status.relation in (Relation.BEHIND, Relation.DIVERGED):
        # The order count of each history is not shown, since it would reveal secret orders.
        is_older = status.relation is Relation.BEHIND
        title = "The file is now an older copy" if is_older else "Two lines of play"
        replacement_text = "an older copy" if is_older else "a copy that was played elsewhere"
        text = (
            f"{file_name} was replaced by {replacement_text}.\n"
            f"On screen: {format_version(file, file.head, file.last_write_timestamp)}.\n"
            f"In the file: {format_version(file, status.head, status.write_timestamp)}.\n"
            "Choose the game to go on with. Nothing is lost: orders that it lacks are kept in a second file."
        )
        buttons = [
            Button("The file's game", adopt_file_game),
            Button("The game on screen", keep_displayed_game),
        ]
    elif status.relation is Relation.MISSING:
        title, text = "The file has gone", f"{file_name} has been moved, renamed or deleted.\n{safe_text}"
        buttons = [Button("Save it there again", keep_displayed_game)]
    elif status.relation is Relation.UNRELATED:
        title, text = "The file was replaced", f"{file_name} now holds another campaign.\n{safe_text}"
        buttons = []
    else:
        title, text = "The file cannot be read", f"{status.error_message}\n{safe_text}"
        buttons = [Button("Set it aside, and save again", keep_displayed_game)]
    dialog = MessageDialog(title, text, save_as_button, *buttons)
    dialog.width, dialog.dismiss_label = 680, "Later"
    return dialog
