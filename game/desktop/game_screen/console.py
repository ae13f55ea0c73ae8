"""The part of the referee's console shared by all rulesets: news, rewinding and history branches."""

from functools import partial

from game import limits
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.desktop.widgets.dialog import Dialog, MessageDialog
from game.engine.events import REFEREE
from game.storage.branches import HistoryBranch
from game.text import capitalize_first, format_count
lazy from game.desktop.game_screen.session import Session


def build_console_confirmation(session: Session) -> MessageDialog:
    """Return the dialog that warns that the console reveals secrets, and offers to open it."""
    if session.match.has_curtain:
        text = "It shows every secret. Everyone else, look away."
        announcement_note = "\nThis campaign has no referee, so everyone will be told that it was opened."
    else:
        text = "It shows the computer's secrets, and can change anything."
        announcement_note = " The log will say that it was opened."
    if session.match.is_console_announced:
        text += announcement_note
    return MessageDialog(
        "Open the referee's console?", text, Button("Open the console", session.open_console, kind="danger")
    )


class _PostNewsDialog(Dialog):
    title, width, initial_focus = "Post news", 720, "News"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._text = session, ""

    def paint_body(self, column: Column) -> None:
        on_change = partial(setattr, self, "_text")
        controls.paint_text_field(
            column.ui, column.allocate_row(34), "News", self._text, on_change, limits.MAX_NEWS_LENGTH
        )
        column.add_note("It goes in everyone's briefing and log, on the projector and in the bulletin.")

    def _post_news(self) -> None:
        self._session.match.post_news(self._text)
        self._session.show_console_tab()

    def get_buttons(self) -> list[Button]:
        error_message = "" if self._text.strip() else "Write the news first."
        return [Button("Post", self._post_news, error_message, kind="primary")]


def _confirm_branch_restore(session: Session, branch: HistoryBranch) -> None:
    def restore_branch() -> None:
        session.match.restore_branch(branch)
        session.show_console_tab()

    text = (
        f"The game goes on from {session.match.file.metadata.format_stage(branch.turn, branch.phase)}. "
        "Everyone is told, and the present is kept as a future too."
    )
    session.app.open_dialog(
        MessageDialog("Restore this future?", text, Button("Restore", restore_branch, kind="danger"))
    )


def paint_console_tab(session: Session, column: Column) -> None:
    """Add the news and replay buttons and the list of history branches to `column`."""
    column.add_buttons([Button("Post news…", lambda: session.app.open_dialog(_PostNewsDialog(session)))])
    column.add_buttons([Button("Replay and rewind…", partial(session.open_replay, REFEREE))])
    if branches := session.match.file.head.branches:
        column.add_heading("Abandoned futures, latest first")
    for branch, rect in column.iter_visible_rows(reversed(branches), 46):
        title = capitalize_first(session.match.file.metadata.format_stage(branch.turn, branch.phase))
        controls.paint_card(column.ui, rect, title, partial(_confirm_branch_restore, session, branch))
        step_count_text = format_count(branch.step - branch.fork_step, "step")
        detail = f"Future {branch.number}, of {step_count_text}. Click to restore it"
        controls.paint_title_and_detail(column.ui, rect, title, detail)
