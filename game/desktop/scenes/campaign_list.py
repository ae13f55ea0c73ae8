"""The lists of saved campaigns and of their backups."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.desktop.app import App
from game.desktop.scenes.file_dialogs import FileDialog
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog
from game.errors import UserError
from game.storage.profile import CAMPAIGN_SUFFIX
from game.storage.schema import read_summary
from game.text import capitalize_first, format_list
lazy from game.desktop.scenes.recovery_dialogs import open_backup


class CampaignListing(NamedTuple):
    """One row of a list of campaign files."""

    path: Path
    title: str
    detail: str
    ruleset_key: str = ""
    date_text: str = ""


def read_listing(path: Path, date_format: str = "%d %b %Y") -> CampaignListing:
    """Return the listing for the campaign at `path`, or a placeholder if the file is unreadable."""
    try:
        metadata, head = read_summary(path)
        date_text = datetime.fromtimestamp(path.stat().st_mtime).strftime(date_format).lstrip("0")
    except UserError, OSError:
        return CampaignListing(path, path.name, "This file cannot be opened. Click to see why.")
    player_names = format_list((seat.name for seat in metadata.seats), 3)
    detail = f"{capitalize_first(metadata.format_stage(*head.stage))}  ·  {player_names}"
    return CampaignListing(path, metadata.title, detail, metadata.rules, date_text)


def _paint_listings(
    app: App,
    column: Column,
    listings: list[CampaignListing],
    open_path: Callable[[Path], object],
    show_stems: bool,
) -> None:
    """Add a card per listing. With `show_stems`, append the file's stem to duplicate titles."""
    title_counts = Counter(listing.title for listing in listings)
    for listing, rect in column.iter_visible_rows(listings, 54):
        controls.paint_card(
            column.ui, rect, listing.title, partial(open_path, listing.path), str(listing.path)
        )
        title = listing.title
        if show_stems and title_counts[title] > 1:
            title += f"  ({listing.path.stem})"
        controls.paint_title_and_detail(column.ui, rect.move_to(w=rect.w - 130), title, listing.detail)
        # The main ruleset, which is listed first, gets no label.
        ruleset_label = (
            app.catalog.get_menu_label(listing.ruleset_key)
            if listing.ruleset_key in app.catalog.RULESET_NAMES[1:]
            else ""
        )
        for text, y_offset in ((listing.date_text, -9), (ruleset_label, 10)):
            column.ui.draw_text(
                text, rect.right - 12, rect.centery + y_offset, theme.SMALL, theme.MUTED, "right"
            )


class CampaignListDialog(Dialog):
    """Lists saved campaigns, and missing ones that have backups. A click calls `open_path`."""

    title, width = "Open a campaign", 640

    def __init__(self, app: App, open_path: Callable[[Path], object]) -> None:
        super().__init__()
        self._app, self._open_path = app, open_path
        self._listings = [*map(read_listing, app.profile.list_campaigns())]
        self._listings += [
            CampaignListing(path, path.name, "It has been moved or deleted. Click for its backup.")
            for path in map(Path, app.profile.settings.recent)
            if not path.exists() and app.profile.backups.list_by_path(path)
        ]

    def handle_file_drop(self, path: Path) -> None:
        self._open_path(path)

    def paint_body(self, column: Column) -> None:
        _paint_listings(self._app, column, self._listings, self._open_path, show_stems=True)
        if not self._listings:
            column.add_note("No campaign has been played on this computer yet.", style=theme.BODY)

    def _open_file_dialog(self) -> None:
        self._app.open_dialog(
            FileDialog(self._app.profile, "Open a campaign file", (CAMPAIGN_SUFFIX,), self._open_path)
        )

    def _open_backup_list(self) -> None:
        backup_groups = self._app.profile.backups.list_all()
        backups_by_newest_path = {paths[0]: paths for paths in backup_groups}

        def show_campaign_backups(newest_path: Path) -> None:
            status_text = "A backup opens as a new file."
            self._app.open_dialog(
                _BackupListDialog(
                    self._app,
                    backups_by_newest_path[newest_path],
                    partial(open_backup, self._app),
                    status_text,
                )
            )

        self._app.open_dialog(
            _BackupListDialog(
                self._app,
                list(backups_by_newest_path),
                show_campaign_backups,
                "Click a campaign for its backups.",
            )
        )

    def get_buttons(self) -> list[Button]:
        return [
            Button("Backups…", self.wrap_with_close(self._open_backup_list)),
            Button("Browse…", self.wrap_with_close(self._open_file_dialog)),
        ]


class _BackupListDialog(Dialog):
    title, width = "Backups", 640

    def __init__(
        self, app: App, paths: list[Path], open_path: Callable[[Path], object], status_text: str
    ) -> None:
        super().__init__()
        self._app, self._open_path, self._status_text = app, open_path, status_text
        self._listings = [read_listing(path, "%d %b %Y, %H:%M") for path in paths]

    def paint_body(self, column: Column) -> None:
        _paint_listings(self._app, column, self._listings, self._open_path, show_stems=False)
        if not self._listings:
            column.add_note("No backup has been made on this computer yet.", style=theme.BODY)

    def get_status_text(self) -> str:
        return self._status_text
