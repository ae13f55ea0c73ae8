"""An open campaign in the window: selects each viewer's screen, and when to show the curtain."""

from dataclasses import replace
from functools import partial

from game.desktop.app import App
from game.desktop.game_screen.ai_runner import AIRunner
from game.desktop.game_screen.curtain import CurtainScene
from game.desktop.game_screen.file_monitor import FileMonitor
from game.desktop.game_screen.replay import ReplayScene
from game.desktop.game_screen.results_scene import ResultsScene
from game.desktop.game_screen.screen import GameScreen
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.camera import Camera
from game.desktop.map_view.view import MapView
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.seats import HUMAN
from game.maps.hexes import HexIndex
from game.match.match import Match
from game.match.seats import choose_next_viewer
lazy from game.desktop.scenes.menu import MainMenu


class Session:
    """Switches between the scenes of `match`. Creating one makes `match` the open campaign of `app`."""

    def __init__(self, app: App, match: Match) -> None:
        self.app, self.match = app, match
        self.art_painter = ArtPainter(match.file.read_art(), match.starmap.grid)
        self.create_panels = app.catalog.load_panel_factory(match.rules.key)
        # Each viewer's camera and the window size it was saved at. Sharing one would leak information.
        self._cameras: dict[Viewer, tuple[Camera, tuple[int, int]]] = {}
        self.hidden_overlays: dict[Viewer, frozenset[str]] = {}

        # True while the referee is at the console or acting for a seat.
        self.is_refereeing = False
        self._waiting_viewer = PUBLIC
        self.ai_runner = AIRunner(match, app.clock)
        self.monitor = FileMonitor(app, match, self._show_reloaded_match)
        app.set_monitor(self.monitor)

    def _show_reloaded_match(self, is_same_history: bool) -> None:
        """Keep the current viewer if `is_same_history` and they may still act; otherwise start over."""
        self.ai_runner = AIRunner(self.match, self.app.clock)
        screen, status = self.app.scene, self.match.status
        if is_same_history and isinstance(screen, GameScreen) and screen.is_star_map and not status.is_over:
            viewer = screen.viewer
            if not viewer.seats or (viewer.seat is not None and viewer.seats in status.pending_seats):
                self._save_camera()
                self.show_viewer_screen(viewer)
                return
        self.show_initial_screen()

    def create_screen(self, viewer: Viewer, hex_index: HexIndex | None = None) -> GameScreen:
        """Return a game screen for `viewer` about `hex_index`, with their saved camera. Do not show it."""
        screen = GameScreen(self, viewer, hex_index)
        camera, window_size = self._cameras.get(viewer, (None, None))
        if (
            camera
            and screen.is_star_map
            and isinstance(screen.map, MapView)
            and window_size == self.app.ui.surface.size
        ):
            screen.map.camera = replace(camera)
        return screen

    def show_initial_screen(self) -> None:
        """Show the next viewer's curtain, or the public map if the AI plays every seat."""
        status = self.match.status
        if len(status.computer_seats) == len(self.match.names) and not status.is_over:
            self.show_viewer_screen(PUBLIC)
        else:
            self.show_curtain(choose_next_viewer(status))

    def show_viewer_screen(self, viewer: Viewer, hex_index: HexIndex | None = None) -> GameScreen:
        """Show and return the game screen of `viewer`, without a curtain."""
        screen = self.create_screen(viewer, hex_index)
        self.app.show_scene(screen)
        screen.on_enter(hex_index)
        return screen

    def show_curtain(self, viewer: Viewer, hex_index: HexIndex | None = None) -> None:
        """Show the curtain for `viewer`, or their screen if the match has no curtain.

        If the game is over, show the results instead.
        """
        self._save_camera()
        self.is_refereeing = False
        if self.match.status.is_over:
            results = self.create_screen(PUBLIC).panels.build_results()
            names, turn_name = self.match.names, self.match.rules.turn_name
            self.app.show_scene(
                ResultsScene(names, turn_name, results, self.open_console, self.request_leave)
            )
        elif self.match.has_curtain:
            self.app.show_scene(CurtainScene(self, viewer, hex_index))
        elif viewer.referee:
            self.open_console()
        else:
            self.show_viewer_screen(viewer, hex_index)

    def hide_secrets(self, viewer: Viewer = PUBLIC) -> None:
        """Show the curtain for the next viewer after `viewer`, if the match has a curtain."""
        if self.match.has_curtain:
            self.show_curtain(choose_next_viewer(self.match.status, viewer))

    def open_console(self) -> None:
        """Tell the match that the console is being opened, and show the referee's screen."""
        self.match.open_console()
        self._save_camera()
        self.is_refereeing = True
        self.show_viewer_screen(REFEREE)

    def show_console_tab(self) -> None:
        """Show a new referee's screen, with the Console tab active."""
        self.show_viewer_screen(REFEREE).show_tab("Console")

    def open_replay(self, viewer: Viewer, hex_index: HexIndex | None = None) -> None:
        """Show the replay for `viewer`. Closing it returns to their screen at `hex_index`."""
        self._save_camera()
        show_game_screen = partial(self.show_viewer_screen, viewer, hex_index)
        on_leave = self.show_console_tab if viewer.referee else show_game_screen
        self.app.show_scene(ReplayScene(self, viewer, on_leave))

    def advance_viewer(self, viewer: Viewer) -> None:
        """Switch to the next viewer after `viewer` has finished."""
        if self.is_refereeing and not viewer.referee:
            self.show_curtain(REFEREE)
        elif viewer.referee:
            self.show_curtain(choose_next_viewer(self.match.status))
        else:
            # After the AI moves on the public screen, continue from the last human viewer.
            last_viewer = self._waiting_viewer if viewer == PUBLIC else viewer
            self._waiting_viewer = last_viewer if self.ai_runner.has_pending_move else PUBLIC
            self.switch_viewer(choose_next_viewer(self.match.status, last_viewer))

    def switch_viewer(self, viewer: Viewer, hex_index: HexIndex | None = None) -> None:
        """Switch to `viewer`, through the curtain if necessary.

        The curtain is skipped for a screen that every remaining human may see, for the same group of seats as
        on the current screen, and for the referee acting for a seat.
        """
        status = self.match.status
        if viewer == PUBLIC and status.solo_seat is not None:
            viewer = choose_next_viewer(status)
            self.is_refereeing = False
        # A human whose seat the AI has taken over may still see the screen, so that seat counts as human.
        seats = self.match.file.metadata.seats
        ai_only_seats = [
            seat for seat in status.computer_seats if seat < len(seats) and seats[seat].kind != HUMAN
        ]
        human_seats = set(range(len(self.match.names))) - {*status.eliminated_seats, *ai_only_seats}
        includes_all_humans = len(viewer.seats) > 1 and human_seats.issubset(viewer.seats)
        is_same_group = (
            isinstance(screen := self.app.scene, GameScreen)
            and screen.viewer == viewer
            and len(viewer.seats) > 1
        )
        self.is_refereeing &= viewer.seat is not None
        if self.is_refereeing and viewer.seat is not None:
            self.match.log_message(f"The referee acts for {self.match.names[viewer.seat]}.", viewer.seats)
        if not status.is_over and (
            viewer == PUBLIC or includes_all_humans or is_same_group or self.is_refereeing
        ):
            self._save_camera()
            self.show_viewer_screen(viewer, hex_index)
        else:
            self.show_curtain(viewer, hex_index)

    def _save_camera(self) -> None:
        if (
            isinstance(screen := self.app.scene, GameScreen)
            and screen.is_star_map
            and isinstance(screen.map, MapView)
        ):
            self._cameras.pop(screen.viewer, None)
            if screen.map.camera and not screen.map.is_fitted:
                self._cameras[screen.viewer] = screen.map.camera, self.app.ui.surface.size

    def request_leave(self) -> None:
        """Close the match and show the main menu, asking for confirmation if there is unsaved work."""
        self.app.confirm_if_unsaved(self.monitor.get_unsaved_warning(), "Leave", self._close_match)

    def _close_match(self) -> None:
        self.app.set_monitor(None)
        self.match.close()
        self.app.show_scene(MainMenu(self.app))
