"""A read-only map of any step of a match, with fleets animated from the previously shown step."""

from collections.abc import Callable

from msgspec.structs import replace

from game.desktop.game_screen.panels import PanelFactory, Panels
from game.desktop.game_screen.spectator_host import SpectatorHost
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.view import MapView, create_map_view
from game.engine.battle_layers import DynamicBattleLayer
from game.engine.events import Viewer
from game.engine.layers import DynamicMapLayer, Marker
from game.maps.hexes import Grid, HexIndex
from game.match.match import Match

# In hexes: an upper bound on the length of a jump.
_MAX_ORIGIN_DISTANCE = 6


def _infer_marker_origins(grid: Grid, previous_markers: list[Marker], markers: list[Marker]) -> list[Marker]:
    """Return `markers`, setting each new one's `previous_hex` to a nearby previous marker of its seat.

    The origin is inferred from visible positions only, so it reveals no secret.
    """
    previous_locations = {
        (marker.seat, marker.hex_index) for marker in previous_markers if not marker.is_hollow
    }
    current_locations = {(marker.seat, marker.hex_index) for marker in markers}

    def assign_origin(marker: Marker) -> Marker:
        if marker.is_hollow or (marker.seat, marker.hex_index) in previous_locations:
            return replace(marker, previous_hex=None)
        candidate_hexes = [
            hex_index
            for hex_index in grid.list_hexes_within(marker.hex_index, _MAX_ORIGIN_DISTANCE)
            if (marker.seat, hex_index) in previous_locations
        ]

        def compute_origin_cost(origin_hex: HexIndex) -> float:
            # A hex that the seat still occupies is a less likely origin.
            penalty = 1.5 if (marker.seat, origin_hex) in current_locations else 0
            return grid.get_distance(origin_hex, marker.hex_index) + penalty

        return replace(marker, previous_hex=min(candidate_hexes, key=compute_origin_cost, default=None))

    return [*map(assign_origin, markers)]


class SpectatorMap:
    """The panels and map view of `match` at `step`, as `viewer` saw it."""

    def __init__(
        self, match: Match, create_panels: PanelFactory, viewer: Viewer, step: int, clock: Callable[[], float]
    ) -> None:
        self._match, self._create_panels, self._clock = match, create_panels, clock
        self.snapshot = match.get_snapshot(viewer, step)
        self.host = SpectatorHost(viewer, self.snapshot.status)
        self._build_map_view(create_panels(self.host, self.snapshot.view))

    def _build_map_view(self, panels: Panels) -> None:
        self.panels, self.battle_map = panels, panels.get_battle_map()
        grid, art = self.battle_map or (self._match.starmap.grid, self._match.file.read_art())
        self.map = create_map_view(
            ArtPainter(art, grid), grid, panels.build_static_layer(), self.host.overlays, self._clock
        )
        self._dynamic_layer = self._build_unselected_layer()
        self.map.set_dynamic_layer(self._dynamic_layer)

    def _build_unselected_layer(self) -> DynamicMapLayer | DynamicBattleLayer:
        self.panels.clear_selection()
        return self.panels.build_dynamic_layer(None, False)

    def show_step(self, step: int, animate: bool) -> bool:
        """Show the match at `step`, animating the moves if `animate`. Return True if the map changed."""
        previous_layer = self._dynamic_layer
        previous_static_layer = self.panels.build_static_layer()
        self.snapshot = self._match.get_snapshot(self.host.viewer, step)
        self.host.status = self.snapshot.status
        new_panels = self._create_panels(self.host, self.snapshot.view)
        if new_panels.get_battle_map() != self.battle_map:
            self.map.clear_caches()
            self._build_map_view(new_panels)
            return True
        if type(new_panels) is type(self.panels):
            self.panels.update_view(self.snapshot.view)
        else:
            self.panels = new_panels
        layer = self._dynamic_layer = self._build_unselected_layer()
        if (layer, self.panels.build_static_layer()) == (previous_layer, previous_static_layer):
            return False
        if (
            isinstance(layer, DynamicMapLayer)
            and isinstance(previous_layer, DynamicMapLayer)
            and isinstance(self.map, MapView)
        ):
            markers = _infer_marker_origins(self.map.grid, previous_layer.markers, layer.markers)
            layer = replace(layer, markers=markers)
        self.map.set_static_layer(self.panels.build_static_layer(), self.host.overlays)
        self.map.set_dynamic_layer(layer)
        if animate:
            self.map.start_animation(animate_moves=True)
        return True

    def set_overlays(self, overlays: frozenset[str]) -> None:
        """Make exactly the named `overlays` visible on the map."""
        self.host.overlays = overlays
        self.map.set_static_layer(self.panels.build_static_layer(), overlays)
