"""Runs the AI's turns. Commands are computed on a worker thread, so that they do not block frames."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from game.desktop.widgets.controls import Button
from game.match.match import Match, PreparedCommand
from game.match.seats import find_pending_computer

# How long a turn without human input stays on screen.
_TURN_DELAY_SECONDS = 0.9
_WAIT_SECONDS = 0.002
# With Python's default of 5 ms, the main thread would wait that long each time it released the GIL.
_THREAD_SWITCH_SECONDS = 0.0005


class AIRunner:
    """Computes the AI's commands for `match` one at a time, and commits them on the main thread."""

    def __init__(self, match: Match, clock: Callable[[], float]) -> None:
        self._match, self._clock = match, clock
        self._executor = ThreadPoolExecutor(1)
        self._pending_command: Future[PreparedCommand] | None = None
        self._resume_time = 0.0
        status = match.status
        seats_without_human = {*status.eliminated_seats, *status.computer_seats}
        # Unattended turns advance without human input, so the screen must offer a pause button.
        self._is_unattended = self._is_paused = len(seats_without_human) == len(match.names)

    @property
    def has_pending_move(self) -> bool:
        """Whether the match is waiting for an AI seat."""
        return find_pending_computer(self._match.status) is not None

    @property
    def is_busy(self) -> bool:
        """Whether an AI move is pending and is neither paused nor delayed."""
        return self.has_pending_move and not self._is_paused and self._clock() >= self._resume_time

    def poll_command(self) -> bool:
        """Start or briefly await the next AI command. Return True once it is applied and saved."""
        previous_status = self._match.status
        if not (viewer := find_pending_computer(previous_status)) or not self.is_busy:
            return False
        if not self._pending_command:
            sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
            self._pending_command = self._executor.submit(self._match.prepare_ai_command(viewer))
        if not wait([self._pending_command], _WAIT_SECONDS).done:
            return False
        future, self._pending_command = self._pending_command, None
        was_unattended = self._is_unattended
        # If the commit raises, as on a full disk, stay paused until the user resumes.
        self._is_unattended = self._is_paused = True
        self._match.commit_command(future.result())
        self._is_unattended = was_unattended and self.has_pending_move
        self._is_paused = False
        if self.has_pending_move and self._match.status.turn != previous_status.turn:
            self._is_unattended = True
            self._resume_time = self._clock() + _TURN_DELAY_SECONDS
        return True

    def _toggle_pause(self) -> None:
        self._is_paused = not self._is_paused

    def build_pause_button(self) -> Button:
        """Return the primary button during AI moves: pause or resume if unattended, otherwise disabled."""
        if self._is_unattended:
            return Button(
                "Let the computers play" if self._is_paused else "Pause the computers", self._toggle_pause
            )
        return Button("The computer is moving…", self._toggle_pause, "It will not be long.")
