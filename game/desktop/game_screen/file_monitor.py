"""Monitors the open campaign's file: reloads changes, saves backups and resolves conflicts."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from game.desktop.app import App
from game.desktop.game_screen.conflict_dialog import build_conflict_dialog
from game.desktop.scenes.recovery_dialogs import offer_save_as, open_save_dialog
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import FileBusyError, FileChangedError, SaveError, UserError
from game.match.drafts import DraftStore
from game.match.match import Match
from game.match.recovery import (
    ConflictingBackup,
    choose_sibling_path,
    find_conflicting_backup,
    list_possible_copies,
    replace_losslessly,
)
from game.storage.backups import BACKUP_INTERVAL_SECONDS
from game.storage.history import Relation
from game.storage.rebuild import Commit
from game.storage.schema import FORMAT_VERSION
from game.storage.synced_file import DiskStatus

_POLL_SECONDS = 0.5
# A file that is being replaced by a copy is briefly missing or truncated.
_CONFLICT_DELAY_SECONDS = 1.0
_FIRST_BACKUP_SECONDS = 1.0
# Commits from another program are not in this one's commit log, so only a backup preserves them.
_RELOAD_BACKUP_SECONDS = 30.0


class FileMonitor:
    """Keeps `match` synchronized with its file.

    `on_reload` is called after a reload: with True if the new history extends the previous one, and False if
    it replaces it.
    """

    def __init__(self, app: App, match: Match, on_reload: Callable[[bool], None]) -> None:
        self._app, self.match, self._on_reload = app, match, on_reload
        self.drafts = DraftStore(match)
        self.backup_due_at = app.clock() + _FIRST_BACKUP_SECONDS
        self._poll_due_at = app.clock() + _POLL_SECONDS
        self._conflict: DiskStatus | None = None
        self._conflict_dialog_due_at: float | None = None
        self._conflict_dialog: Dialog | None = None
        self._draft_error = ""
        match.file.find_copies = lambda: list_possible_copies(app.profile.backups, match.file)
        match.file.on_commit = self._log_commit
        # False while the user has yet to choose between this file and a backup with other orders.
        self._is_history_accepted = True

    def compare_with_backups(self) -> ConflictingBackup | None:
        """Return a backup with orders that the newly opened file lacks, to be offered to the user."""
        conflict = find_conflicting_backup(self._app.profile.backups, self.match.file)
        self._is_history_accepted = conflict is None
        if self.match.file.format_version < FORMAT_VERSION:
            self.save_backup()  # the first write migrates the file
        return conflict

    def accept_history(self) -> None:
        """Record the open file's history as the one played at its path."""
        self._is_history_accepted = True
        self.save_backup()

    def _log_commit(self, commit: Commit) -> None:
        if not self._is_history_accepted:
            self.accept_history()
        self._app.profile.backups.log_commit(self.match.file.path, commit)

    def save_backup(self) -> None:
        """Back up the campaign. A failure is reported once, and does not stop play."""
        self.backup_due_at = self._app.clock() + BACKUP_INTERVAL_SECONDS
        self._app.report_backup_result(self._try_backup())

    def _try_backup(self) -> str:
        """Return the error message of a failed backup, or "". Retry soon if the file is busy or changed."""
        try:
            self._app.profile.backups.save_backup(self.match.file, self._is_history_accepted)
        except FileChangedError, FileBusyError:
            self.backup_due_at = self._app.clock() + _FIRST_BACKUP_SECONDS
        except UserError as error:
            return str(error)
        return ""

    def save_drafts(self) -> None:
        """Save the changed form drafts. A failure is reported once, and retried at the next input."""
        try:
            self.drafts.save_changes()
        except UserError as error:
            if not self._draft_error and not isinstance(error, FileChangedError):
                self._app.show_toast(f"What you have typed is not saved yet. {error}")
            self._draft_error = str(error)
        else:
            self._draft_error = ""

    def get_unsaved_warning(self) -> str:
        """Return what leaving the campaign now would lose, if anything."""
        with suppress(UserError):
            if self.match.file.inspect_disk().relation.is_conflict:
                return f"{self.match.file.path.name} no longer holds this game. Menu, then Save as, keeps it."
            self.drafts.detect_lost_changes()
        self.save_drafts()
        return "A half-typed form could not be saved in the campaign." if self._draft_error else ""

    def poll_file(self) -> None:
        """Compare the file with the match, at most every `_POLL_SECONDS`; reload it or report a conflict."""
        now = self._app.clock()
        if now < self._poll_due_at:
            return
        self._poll_due_at = now + _POLL_SECONDS
        # A file that is locked, or changes during the read, is read at the next poll.
        with suppress(UserError):
            status = self.match.file.inspect_disk()
            if status.relation.is_conflict:
                if status != self._conflict:
                    self._conflict, self._conflict_dialog_due_at = status, now + _CONFLICT_DELAY_SECONDS
                elif self._conflict_dialog_due_at is not None and now >= self._conflict_dialog_due_at:
                    self._show_conflict(status)
                return
            self._clear_conflict()
            if status.relation is Relation.SAME and not self._draft_error:
                self.drafts.detect_lost_changes()
                self.save_drafts()
            # Reloading closes any open dialog, which would send the user's next keystrokes to the map.
            if status.relation is Relation.AHEAD and all(dialog.is_closed for dialog in self._app.dialogs):
                self._reload_match()

    def handle_save_error(self, error: SaveError) -> None:
        """Respond to `error` by showing the conflict, reloading the file, or offering Save as."""
        with suppress(UserError):
            status = self.match.file.inspect_disk(verify=True)
            if isinstance(error, FileChangedError) and status.relation.is_conflict:
                self._show_conflict(status)
                return
            if status.relation is Relation.AHEAD:
                self._reload_match()
                self._app.show_toast(
                    "That was not done: the campaign had moved on elsewhere. This is the latest."
                )
                return
        offer_save_as(self._app, error)

    def save_as(self, path: Path) -> None:
        """Write the campaign to the new file `path`, and continue in that file."""
        last_hash = self.match.file.history[-1]
        self.match.save_as(path)
        self._app.profile.add_recent_campaign(path)
        self._finish_saving(last_hash, f"From now on it is saved in {path}.")

    def _finish_saving(self, last_hash: bytes, message: str) -> None:
        self._clear_conflict()
        if self.match.file.history[-1] != last_hash:
            self._on_reload(True)
        self.save_backup()
        self._app.show_toast(message)

    def _reload_match(self) -> None:
        self.match.reload_file()
        self.backup_due_at = min(self.backup_due_at, self._app.clock() + _RELOAD_BACKUP_SECONDS)
        self._on_reload(True)

    def _show_conflict(self, status: DiskStatus) -> None:
        self._clear_conflict()
        self._conflict = status
        # The game on screen is now only in memory.
        self.save_backup()
        self._conflict_dialog = build_conflict_dialog(
            self.match.file,
            status,
            self._keep_displayed_game,
            self._adopt_file_game,
            Button("Save elsewhere…", partial(open_save_dialog, self._app)),
        )
        self._app.open_dialog(self._conflict_dialog)

    def _clear_conflict(self) -> None:
        if self._conflict_dialog:
            self._conflict_dialog.close()
        self._conflict = self._conflict_dialog = self._conflict_dialog_due_at = None

    def _keep_displayed_game(self) -> None:
        file = self.match.file
        displaced_path = None
        if file.inspect_disk(verify=True).relation.is_conflict:
            displaced_path = replace_losslessly(file.path, file)
        self.match.reload_file()
        message = f"{file.path.name} holds this game again."
        if displaced_path:
            message += f" What was there is kept as {displaced_path.name}."
        self._finish_saving(file.history[-1], message)

    def _adopt_file_game(self) -> None:
        sibling_path = choose_sibling_path(self.match.file.path, "other line")
        self.match.file.copy_to(sibling_path)
        self.match.reload_file()
        self._clear_conflict()
        self._on_reload(False)
        self.save_backup()
        self._app.show_toast(f"The game that was on screen is kept as {sibling_path.name}.")
