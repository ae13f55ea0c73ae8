"""The interactive map view: panning, zooming, hit testing and the minimap."""

from collections.abc import Callable

import pygame
from pygame import Rect, Vector2

from game.desktop.map_view import labels
from game.desktop.map_view.art import ArtPainter
from game.desktop.map_view.camera import Camera, fit_camera_to_points
from game.desktop.map_view.chunks import ChunkCache, StaticLayerPainter
from game.desktop.map_view.cube import CubeView
from game.desktop.map_view.dynamic_battle_layer import DynamicBattlePainter
from game.desktop.map_view.dynamic_map_layer import DynamicMapPainter
from game.desktop.map_view.static_battle_layer import StaticBattlePainter
from game.desktop.map_view.static_map_layer import StaticMapPainter
from game.desktop.widgets import shapes, theme
from game.desktop.widgets.canvas import Canvas
from game.engine.battle_layers import DynamicBattleLayer, StaticBattleLayer
from game.engine.cube import CubeLayer
from game.engine.layers import DynamicMapLayer, Marker, StaticMapLayer
from game.maps.hexes import Grid, HexIndex, Point
from game.maps.sectors import NO_SECTOR

MINIMAP_SIZE = 156, 112
_ANIMATION_SECONDS = 0.7
_ZOOM_STEP = 1.2
# Hex heights in layout units.
_READABLE_HEX_HEIGHT = 33
_MAX_FITTED_HEX_HEIGHT = 76
_MAX_HEX_HEIGHT = 200
_PAN_SPEED = 900
_PAN_KEYS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_ZOOM_KEYS = {"+": 1, "=": 1, "-": -1}


class MapView:
    """Displays a star map or a battle map. `get_time` returns the current time in seconds."""

    def __init__(
        self,
        art_painter: ArtPainter,
        grid: Grid,
        static_layer: StaticMapLayer | StaticBattleLayer,
        overlays: frozenset[str],
        get_time: Callable[[], float],
    ) -> None:
        self.grid = grid
        self.dynamic_layer: DynamicMapLayer | DynamicBattleLayer = DynamicMapLayer()
        self.camera: Camera | None = None
        # The hex to center on initially, if the fitted map would be too small to read.
        self.initial_hex: HexIndex | None = None
        self.area = Rect()
        self._scale = 1.0
        self.has_minimap = isinstance(static_layer, StaticMapLayer)
        # Set by the map editor: fit the whole grid, and let the pointer target empty hexes.
        self.fits_grid = False
        self._art_painter = art_painter
        self._get_time = get_time
        self._static_painter = self._create_static_painter(static_layer, overlays)
        self._chunk_cache = ChunkCache()
        self._dynamic_painter: DynamicMapPainter | DynamicBattlePainter | None = None
        self._minimap: tuple[pygame.Surface, Camera] | None = None
        self.is_fitted = False
        self._needs_repaint = True
        self._animation_end_time = 0.0
        self._animates_moves = False
        self._held_keys: dict[int, float] = {}
        self._drag_origin: Point | None = None
        self.is_dragging = False

    def _create_static_painter(
        self, static_layer: StaticMapLayer | StaticBattleLayer, overlays: frozenset[str]
    ) -> StaticLayerPainter:
        if isinstance(static_layer, StaticBattleLayer):
            return StaticBattlePainter(self._art_painter, self.grid, static_layer, overlays)
        return StaticMapPainter(self._art_painter, self.grid, static_layer, overlays)

    @property
    def _static_map_layer(self) -> StaticMapLayer | None:
        static_layer = self._static_painter.static_layer
        return static_layer if isinstance(static_layer, StaticMapLayer) else None

    def set_static_layer(
        self, static_layer: StaticMapLayer | StaticBattleLayer | CubeLayer, overlays: frozenset[str]
    ) -> None:
        """Display `static_layer` with `overlays` enabled. Cached images are kept if neither has changed."""
        assert not isinstance(static_layer, CubeLayer)
        if (static_layer, overlays) != (self._static_painter.static_layer, self._static_painter.overlays):
            self._static_painter = self._create_static_painter(static_layer, overlays)
            self._minimap = None

    def set_dynamic_layer(self, dynamic_layer: DynamicMapLayer | DynamicBattleLayer) -> None:
        """Display `dynamic_layer` from the next frame."""
        self.dynamic_layer = dynamic_layer
        self._needs_repaint = True

    def start_animation(self, animate_moves: bool) -> None:
        """Start the fade between static layers and, if `animate_moves`, the moves and shots."""
        self._animation_end_time = self._get_time() + _ANIMATION_SECONDS
        self._animates_moves = animate_moves

    def skip_animation(self) -> None:
        """End the current animation immediately."""
        if self._animation_end_time:
            self._needs_repaint = True
        self._animation_end_time = 0

    def clear_caches(self) -> None:
        """Release the cached chunks."""
        self._chunk_cache = ChunkCache()

    def is_animating(self) -> bool:
        """Return whether another frame must be painted."""
        return (
            self._needs_repaint
            or self._chunk_cache.has_missing_chunks
            or bool(self._animation_end_time or self._held_keys)
        )

    def _compute_zoom(self, hex_height: float) -> float:
        return hex_height * self._scale / self.grid.hex_size[1]

    def _compute_fitted_camera(self) -> Camera:
        """Return the camera with the highest zoom that shows every star, with none under the minimap."""
        points = list(self._static_painter.hex_centers.values())
        max_zoom = self._compute_zoom(_MAX_FITTED_HEX_HEIGHT)
        margin = round(46 * self._scale)
        minimap_width, minimap_height = ((side + 12) * self._scale for side in MINIMAP_SIZE)
        bounds = Rect((0, 0), self.area.size).inflate(-2.4 * margin, -2 * margin)
        left, top, width, height = self.grid.bounds
        # A map of a few stars in one corner of a large grid would be too small to read.
        is_sparse = len(points) > 9 and max(x for x, _ in points) - min(x for x, _ in points) < width / 2
        if (self.fits_grid and not is_sparse) or not points:
            grid_bounds = Rect((0, 0), self.area.size).inflate(-margin, -margin * 1.5)
            return fit_camera_to_points([(left, top), (left + width, top + height)], grid_bounds, max_zoom)
        if isinstance(self._static_painter, StaticBattlePainter):
            return fit_camera_to_points(points, bounds.move_to(h=bounds.h - margin // 2), max_zoom)
        if not self.has_minimap:
            return fit_camera_to_points(points, bounds, max_zoom)
        bounds.h -= margin * 2 // 3
        minimap_rect = Rect(
            0, self.area.h - minimap_height - margin / 2, minimap_width + margin, minimap_height + margin
        )
        for inset in range(0, round(minimap_width), max(1, round(minimap_width / 8))):
            for reduced_bounds in (
                Rect(bounds.x + inset, bounds.y, bounds.w - inset, bounds.h),
                bounds.move_to(h=bounds.h - inset),
            ):
                camera = fit_camera_to_points(points, reduced_bounds, max_zoom)
                if len(points) > 300 or not any(
                    minimap_rect.collidepoint(camera.convert_to_view(point)) for point in points
                ):
                    return camera
        return camera

    def fit_to_view(self) -> None:
        """Show the whole map, and keep it fitted when the view is resized."""
        self.camera = self._compute_fitted_camera()
        self.is_fitted = True
        self._needs_repaint = True

    def focus_hex(self, hex_index: HexIndex) -> None:
        """Center on `hex_index` if it is outside the view or close to the view's edge."""
        if not (self.camera and self.area):
            self.initial_hex = hex_index
            return
        center = self.grid.get_center(hex_index)
        margin = -160 * self._scale
        inner_rect = Rect((0, 0), self.area.size).inflate(margin, margin)
        if not self.is_fitted and not inner_rect.collidepoint(self.camera.convert_to_view(center)):
            self._center_on_point(center)

    def _center_on_point(self, point: Point) -> None:
        """Center on the map `point`, clamped so that the view shows little beyond the map's edge."""
        assert self.camera
        left, top, width, height = self.grid.bounds
        half_width, half_height = (
            (side / 2 - 56 * self._scale) / self.camera.zoom for side in self.area.size
        )
        x = min(max(point[0], left + min(half_width, width / 2)), left + max(width - half_width, width / 2))
        y = min(
            max(point[1], top + min(half_height, height / 2)), top + max(height - half_height, height / 2)
        )
        # Shift the view if `point` is in the bottom left corner, where the minimap would cover it.
        is_under_minimap = (
            self.has_minimap
            and point[0] - left < half_width / 2
            and top + height - point[1] < half_height / 2
        )
        self._align_point((x - half_width / 2 if is_under_minimap else x, y), Vector2(self.area.size) / 2)

    def zoom_to_hex(self, hex_index: HexIndex) -> None:
        """Center on `hex_index` and zoom in on it. The zoom never decreases."""
        if self.camera:
            self.camera.zoom = max(self.camera.zoom, self._compute_zoom(_MAX_FITTED_HEX_HEIGHT * 1.2))
            self._align_point(self.grid.get_center(hex_index), Vector2(self.area.size) / 2)

    def _align_point(self, map_point: Point, view_point: Point | Vector2) -> None:
        assert self.camera
        self.camera.align_point(map_point, (view_point[0], view_point[1]))
        view_center = self.area.w / 2, self.area.h / 2
        x, y = self.camera.convert_to_map(view_center)
        left, top, width, height = self.grid.bounds
        clamped_center = min(max(x, left), left + width), min(max(y, top), top + height)
        if clamped_center != (x, y):
            self.camera.align_point(clamped_center, view_center)
        self.is_fitted = False
        self._needs_repaint = True

    def _pan_camera(self, dx: float, dy: float) -> None:
        assert self.camera
        self._align_point(self.camera.convert_to_map((dx, dy)), (0, 0))

    def _zoom_camera(self, steps: float, anchor: Point) -> None:
        assert self.camera
        map_point = self.camera.convert_to_map(anchor)
        _, _, width, height = self.grid.bounds
        min_zoom = min(
            0.7 * min(self.area.w / width, self.area.h / height), self._compute_zoom(_READABLE_HEX_HEIGHT)
        )
        self.camera.zoom = min(
            max(self.camera.zoom * _ZOOM_STEP**steps, min_zoom), self._compute_zoom(_MAX_HEX_HEIGHT)
        )
        self.skip_animation()
        self._align_point(map_point, anchor)

    def get_screen_position(self, hex_index: HexIndex) -> Point:
        """Return the center of `hex_index` in window pixels."""
        assert self.camera
        x, y = self.camera.convert_to_view(self.grid.get_center(hex_index))
        return x + self.area.x, y + self.area.y

    def find_pointer_target(self, pointer: tuple[int, int]) -> tuple[HexIndex | None, Marker | None]:
        """Return the hex or sector and the marker at the window pixel `pointer`. Either may be None."""
        if not self.camera or not self.area.collidepoint(pointer):
            return None, None
        x, y = pointer[0] - self.area.x, pointer[1] - self.area.y
        marker = self._dynamic_painter and self._dynamic_painter.find_marker_at(
            x + self.camera.left, y + self.camera.top
        )
        if marker:
            return marker.hex_index, marker
        hex_index = self.grid.find_hex_at(*self.camera.convert_to_map((x, y)))
        if (
            hex_index is not None
            and self._static_map_layer
            and self._static_map_layer.sectors
            and not self.fits_grid
        ):
            sector = self._static_map_layer.sectors.sector_by_hex[hex_index]
            return (sector if sector != NO_SECTOR else None), None
        # When hexes are tiny, snap to the nearest star within a few hexes.
        snap_distance = min(3, int(10 * self._scale / (self.grid.hex_size[1] * self.camera.zoom)))
        if hex_index is not None and snap_distance and hex_index not in self._static_painter.hex_centers:
            nearby_stars = [
                neighbor
                for neighbor in self.grid.list_hexes_within(hex_index, snap_distance)
                if neighbor in self._static_painter.hex_centers
            ]
            hex_index = min(
                nearby_stars,
                key=lambda star: Vector2(self.get_screen_position(star)).distance_to(pointer),
                default=hex_index,
            )
        return hex_index, None

    def compute_pointer_bearing(self, hex_index: HexIndex, pointer: tuple[int, int]) -> int | None:
        """Return the bearing of `pointer` from `hex_index`, or None close to the hex's center.

        The bearing is from 0 to 11, in steps of 30 degrees clockwise from east.
        """
        assert self.camera
        distance, degrees = (Vector2(pointer) - self.get_screen_position(hex_index)).as_polar()
        return None if distance < 0.16 * self.grid.hex_size[0] * self.camera.zoom else int(degrees // 30) % 12

    def handle_event(self, event: pygame.Event, pointer: tuple[int, int]) -> bool:
        """Pan or zoom in response to `event`. Return whether it completes a left click on the map."""
        if not self.camera:
            return False
        is_inside = self.area.collidepoint(pointer)
        match event.type:
            case pygame.MOUSEBUTTONDOWN if is_inside and event.button in (
                pygame.BUTTON_LEFT,
                pygame.BUTTON_MIDDLE,
            ):
                self._drag_origin = event.pos
                self.is_dragging = False
            case pygame.MOUSEMOTION if self._drag_origin and any(event.buttons):
                drag_offset = Vector2(self._drag_origin) - event.pos
                if self.is_dragging or drag_offset.length() > 6 * self._scale:
                    self._pan_camera(*drag_offset)
                    self._drag_origin = event.pos
                    self.is_dragging = True
            case pygame.MOUSEBUTTONUP if self._drag_origin and event.button in (
                pygame.BUTTON_LEFT,
                pygame.BUTTON_MIDDLE,
            ):
                is_click = not self.is_dragging
                self._drag_origin = None
                self.is_dragging = False
                return is_click and bool(event.button == pygame.BUTTON_LEFT)
            case pygame.MOUSEWHEEL if is_inside:
                self._zoom_camera(event.y, (pointer[0] - self.area.x, pointer[1] - self.area.y))
            case pygame.KEYDOWN if event.key in _PAN_KEYS:
                self._held_keys[event.key] = self._get_time() - 0.03
                self._pan_by_keys()
            case pygame.KEYDOWN if event.unicode in _ZOOM_KEYS:
                self._zoom_camera(_ZOOM_KEYS[event.unicode], (self.area.w / 2, self.area.h / 2))
            case pygame.KEYUP:
                self._held_keys.pop(event.key, None)
        return False

    def _pan_by_keys(self) -> None:
        now = self._get_time()
        for key, last_pan_time in self._held_keys.items():
            self._pan_camera(
                *Vector2(_PAN_KEYS[key]) * _PAN_SPEED * self._scale * min(now - last_pan_time, 0.1)
            )
            self._held_keys[key] = now

    def _update_viewport(self, area: Rect, scale: float) -> Camera:
        old_area = self.area
        old_scale = self._scale
        self.area = area
        self._scale = scale
        if not self.camera:
            self.fit_to_view()
            assert self.camera
            readable_zoom = self._compute_zoom(
                _READABLE_HEX_HEIGHT / labels.compute_sector_scale(self._static_map_layer)
            )
            if self.initial_hex is not None and self.camera.zoom < readable_zoom:
                self.camera.zoom = readable_zoom * (1.4 if self.camera.zoom < 0.6 * readable_zoom else 1)
                self._center_on_point(self.grid.get_center(self.initial_hex))
        elif not old_area and self.initial_hex is not None:
            self.focus_hex(self.initial_hex)
        elif old_area and (old_area.size, old_scale) != (area.size, scale):
            self._minimap = None
            view_center = self.camera.convert_to_map((old_area.w / 2, old_area.h / 2))
            if self.is_fitted:
                self.fit_to_view()
            else:
                self.camera.zoom *= scale / old_scale
                self._align_point(view_center, Vector2(area.size) / 2)
        return self.camera

    def paint_map(self, ui: Canvas, rect: Rect) -> None:
        """Paint the map and its minimap in `rect`, which is in layout units."""
        area = ui.to_pixel_rect(rect).clip(ui.surface.get_rect())
        if not area:
            return
        camera = self._update_viewport(area, ui.scale)
        self._pan_by_keys()
        animation_remaining = max(0.0, self._animation_end_time - self._get_time()) / _ANIMATION_SECONDS
        if not animation_remaining:
            self._animation_end_time = 0
        view = ui.surface.subsurface(area)
        self._chunk_cache.draw_chunks(view, self._static_painter, camera, ui.scale, animation_remaining**3)
        painter = self._dynamic_painter
        if (
            not painter
            or painter.dynamic_layer is not self.dynamic_layer
            or (painter.zoom, painter.scale) != (camera.zoom, ui.scale)
        ):
            painter = self._dynamic_painter = (
                DynamicMapPainter(
                    self.grid, self.dynamic_layer, camera.zoom, ui.scale, self._static_map_layer
                )
                if isinstance(self.dynamic_layer, DynamicMapLayer)
                else DynamicBattlePainter(self.grid, self.dynamic_layer, camera.zoom, ui.scale)
            )
        # Smoothstep easing.
        eased_remaining = (
            animation_remaining * animation_remaining * (3 - 2 * animation_remaining)
            if self._animates_moves
            else 0.0
        )
        painter.paint_layer(view, camera, eased_remaining)
        if self.has_minimap and isinstance(static_layer := self._static_painter.static_layer, StaticMapLayer):
            self._paint_minimap(
                ui,
                Rect((rect.x + 12, rect.bottom - MINIMAP_SIZE[1] - 12), MINIMAP_SIZE),
                camera,
                static_layer,
            )
        self._needs_repaint = False

    def _paint_minimap(self, ui: Canvas, rect: Rect, camera: Camera, static_layer: StaticMapLayer) -> None:
        ui.draw_box(rect, theme.PANEL, 8, theme.BORDER)
        area = ui.to_pixel_rect(rect.inflate(-8, -8))
        if not self._minimap:
            image = pygame.Surface(area.size)
            hex_centers = self._static_painter.hex_centers
            image.fill(theme.PANEL)
            minimap_camera = fit_camera_to_points(
                list(hex_centers.values()), image.get_rect().inflate(-ui.to_pixels(14), -ui.to_pixels(14)), 1
            )
            emblem_size = ui.to_pixels(6 if len(hex_centers) < 100 else 3)
            unowned_dot = shapes.render_disc(max(1, emblem_size // 5), theme.FAINT)
            for site in static_layer.sites:
                dot = (
                    unowned_dot
                    if site.owner is None
                    else shapes.render_emblem(site.owner, emblem_size, theme.EMPIRE_COLORS[site.owner])
                )
                image.blit(
                    dot, dot.get_rect(center=minimap_camera.convert_to_view(hex_centers[site.hex_index]))
                )
            self._minimap = image, minimap_camera
        image, minimap_camera = self._minimap
        ui.surface.blit(image, area)
        viewport_rect = Rect(
            minimap_camera.convert_to_view(camera.convert_to_map((0, 0))),
            Vector2(self.area.size) * minimap_camera.zoom / camera.zoom,
        )
        if (
            not viewport_rect.contains(image.get_rect().inflate(-ui.to_pixels(16), -ui.to_pixels(16)))
            and not self.is_fitted
        ):
            pygame.draw.rect(ui.surface, theme.MUTED, viewport_rect.move(area.topleft).clip(area), 1)
        ui.add_hit_region("Minimap", rect).on_drag = lambda pointer: self._align_point(
            minimap_camera.convert_to_map((pointer[0] - area.x, pointer[1] - area.y)),
            Vector2(self.area.size) / 2,
        )


def create_map_view(
    art_painter: ArtPainter,
    grid: Grid,
    static_layer: StaticMapLayer | StaticBattleLayer | CubeLayer,
    overlays: frozenset[str],
    get_time: Callable[[], float],
) -> MapView | CubeView:
    """Return a `CubeView` if `static_layer` is a `CubeLayer`, and otherwise a `MapView`."""
    if isinstance(static_layer, CubeLayer):
        return CubeView(static_layer, overlays)
    return MapView(art_painter, grid, static_layer, overlays, get_time)
