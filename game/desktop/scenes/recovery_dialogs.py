"""Recovery dialogs for a campaign that cannot be read or saved."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

from game.desktop.app import App
from game.desktop.scenes.file_dialogs import SaveDialog
from game.desktop.scenes.menu import open_campaign
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import MessageDialog
from game.errors import SaveError, UserError, capture_error_message, require
from game.match.recovery import choose_sibling_path, find_valid_backup, replace_losslessly
from game.storage.campaign_file import CampaignFile
from game.storage.history import Relation
from game.storage.profile import CAMPAIGN_SUFFIX, find_unused_path
from game.storage.records import Head
from game.storage.schema import read_summary


def _format_stage(path: Path) -> str:
    metadata, head = read_summary(path)
    return metadata.format_stage(*head.stage)


def format_version(file: CampaignFile, head: Head, timestamp: float) -> str:
    """Return the stage at `head` and when it was saved. `timestamp` is in seconds since the epoch."""
    saved_at = datetime.fromtimestamp(timestamp)
    return f"{file.metadata.format_stage(*head.stage)}, saved on {saved_at.day} {saved_at:%b at %H:%M:%S}"


def open_backup(app: App, backup_path: Path) -> None:
    """Copy `backup_path` to a new campaign file, and open the copy."""
    with closing(CampaignFile(backup_path)) as file:
        path = app.profile.allocate_campaign_path(file.metadata.title)
        file.copy_to(path)
    open_campaign(app, path, compare_with_backups=False)
    app.show_toast(f"From now on it is saved in {path}.")


def offer_backup(app: App, path: Path, error: UserError) -> None:
    """Report `error`, the failure to open `path`, and offer that campaign's newest valid backup."""
    backup_path = find_valid_backup(app.profile.backups, path, app.catalog.load_ruleset)
    if not backup_path:
        raise UserError(
            f"{error}\nThis computer has no backup of it. Open a campaign, then Backups, lists all."
        )
    text = f"{error}\nIts newest sound backup is from {_format_stage(backup_path)}. It opens as a new file."
    restore_button = Button("Open the backup", partial(open_backup, app, backup_path), kind="primary")
    app.open_dialog(
        MessageDialog(f"This campaign is {'damaged' if path.exists() else 'missing'}", text, restore_button)
    )


def offer_other_history(app: App) -> None:
    """If the newly opened campaign lacks orders that a local backup has, let the user choose between them."""
    monitor = app.monitor
    conflict = monitor.compare_with_backups() if monitor else None
    if not monitor or not conflict:
        return
    file = monitor.match.file

    def keep_file() -> None:
        sibling_path = choose_sibling_path(file.path, "other line")
        # An old copy at another path has displaced nothing.
        if conflict.backup_path == app.profile.backups.find_last_backup(file.path):
            with closing(CampaignFile(conflict.backup_path)) as backup:
                backup.copy_to(sibling_path)
            app.show_toast(f"The other game is kept as {sibling_path.name}.")
        monitor.accept_history()

    def restore_backup() -> None:
        with closing(CampaignFile(conflict.backup_path)) as backup:
            displaced_path = replace_losslessly(file.path, backup)
        # A backup now would record the abandoned history as this file's.
        app.set_monitor(None, save_backup=False)
        open_campaign(app, file.path, compare_with_backups=False)
        if displaced_path:
            app.show_toast(f"The other game is kept as {displaced_path.name}.")

    if conflict.relation is Relation.AHEAD:
        title, difference = "This is an older copy", "The file lacks orders that were given on this computer."
    else:
        title, difference = "Two lines of play", "Each has orders that the other lacks."
    text = (
        f"{file.path.name} is at {format_version(file, file.head, file.last_write_timestamp)}. "
        f"The game last played here had reached {_format_stage(conflict.backup_path)}. {difference}\n"
        "Both are kept, whichever you choose."
    )
    dialog = MessageDialog(
        title,
        text,
        Button("Play this file's game", keep_file),
        Button("Go back to the game played here", restore_backup),
    )
    dialog.width, dialog.dismiss_label = 680, "Later"
    app.open_dialog(dialog)


def _set_next_campaign_path(app: App, path: Path) -> None:
    require(not path.exists(), f"{path.name} exists, and is not written over. Choose another name.")
    app.profile.next_campaign_path = path
    app.show_toast(f"Start it again, and it will be saved in {path}.")


def open_save_dialog(app: App) -> None:
    """Ask for a new path for the open campaign or, if none is open, for the next new one."""
    on_save: Callable[[Path], None] = partial(_set_next_campaign_path, app)
    name = "campaign"
    if app.monitor:
        name = app.monitor.match.file.metadata.title
        on_save = app.monitor.save_as
    dialog = SaveDialog(app.profile, "Save the campaign as", name, CAMPAIGN_SUFFIX, on_save)
    # Suggest an unused path in the campaigns directory, if that directory is readable.
    capture_error_message(
        lambda: dialog.handle_file_drop(
            find_unused_path(app.profile.campaigns_directory, name[:40], CAMPAIGN_SUFFIX)
        )
    )
    app.open_dialog(dialog)


def offer_save_as(app: App, error: SaveError) -> None:
    """Report `error`, and offer another file to save in."""
    title = "The campaign could not be saved"
    if any(isinstance(dialog, SaveDialog) and not dialog.is_closed for dialog in app.dialogs):
        app.open_dialog(MessageDialog(title, f"{error}\nChoose another folder or name."))
        return
    text = str(error)
    if app.match:
        text += "\nEverything before it is safe. Put that right and try again, or play on in another file."
    app.open_dialog(
        MessageDialog(title, text, Button("Save elsewhere…", partial(open_save_dialog, app), kind="primary"))
    )
