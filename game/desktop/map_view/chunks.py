"""A cache of the static layer in square chunks, so that panning only needs blits."""

import time
from collections import OrderedDict
from dataclasses import replace

import pygame
from pygame import Rect

from game.desktop.map_view.camera import Camera
from game.desktop.map_view.static_battle_layer import StaticBattlePainter
from game.desktop.map_view.static_map_layer import StaticMapPainter
from game.desktop.widgets import theme

type StaticLayerPainter = StaticMapPainter | StaticBattlePainter

CHUNK_SIZE = 256
# The time per frame for painting chunks. The placeholder shows where chunks are still missing.
_FRAME_BUDGET_SECONDS = 0.005
_BUFFER_MARGIN = 16


class ChunkCache:
    """Paints the chunks of the static layer on demand, within a time budget per frame."""

    def __init__(self) -> None:
        self.has_missing_chunks = True
        self._chunks: OrderedDict[tuple[int, int], pygame.Surface] = OrderedDict()
        self._cache_key: tuple[StaticLayerPainter, float, float] | None = None
        self._last_camera = Camera()
        # An image of the view before the zoom or the static layer changed, and the camera that it matches.
        self._placeholder: tuple[pygame.Surface, Camera] | None = None
        self._buffers = [pygame.Surface((0, 0)), pygame.Surface((0, 0))]

    def draw_chunks(
        self,
        view: pygame.Surface,
        painter: StaticLayerPainter,
        camera: Camera,
        scale: float,
        placeholder_opacity: float,
    ) -> None:
        """Draw the static layer on `view`, painting missing chunks from the center outward.

        `placeholder_opacity`, from 0 to 1, is the opacity of the previous image over the new one.
        """
        deadline = time.perf_counter() + _FRAME_BUDGET_SECONDS
        is_invalidated = self._cache_key != (painter, camera.zoom, scale)
        if is_invalidated:
            self._invalidate_chunks(view, camera)
            self._cache_key = painter, camera.zoom, scale
        self._last_camera = replace(camera)
        visible_chunks = self._list_visible_chunks(view, camera)
        missing_chunks = [key for key in visible_chunks if key not in self._chunks]
        if missing_chunks:
            center = (
                (camera.left + view.width / 2) / CHUNK_SIZE - 0.5,
                (camera.top + view.height / 2) / CHUNK_SIZE - 0.5,
            )
            missing_chunks.sort(key=lambda key: -abs(key[0] - center[0]) - abs(key[1] - center[1]))
            # Paint at least one chunk regardless of the deadline, unless the cache was just invalidated.
            initial_missing_count = len(missing_chunks)
            while missing_chunks and (
                (not is_invalidated and len(missing_chunks) == initial_missing_count)
                or time.perf_counter() < deadline
            ):
                x, y = missing_chunks.pop()
                chunk = self._chunks[x, y] = pygame.Surface((CHUNK_SIZE, CHUNK_SIZE))
                painter.paint_region(chunk, x * CHUNK_SIZE, y * CHUNK_SIZE, camera.zoom, scale)
        self.has_missing_chunks = bool(missing_chunks)
        if placeholder_opacity > 0 and missing_chunks:
            # Alpha blending is expensive, so the fade waits until every visible chunk is painted.
            view.fill(theme.BACKGROUND)
            self._blit_placeholder(view, camera, None)
        else:
            self._blit_chunks(view, camera)
            if placeholder_opacity > 0:
                self._blit_placeholder(view, camera, round(255 * placeholder_opacity))
            elif not missing_chunks:
                self._placeholder = None
        while len(self._chunks) > 4 * len(visible_chunks):
            self._chunks.popitem(last=False)

    @staticmethod
    def _list_visible_chunks(view: pygame.Surface, camera: Camera) -> list[tuple[int, int]]:
        return [
            (x, y)
            for y in range(camera.top // CHUNK_SIZE, (camera.top + view.height - 1) // CHUNK_SIZE + 1)
            for x in range(camera.left // CHUNK_SIZE, (camera.left + view.width - 1) // CHUNK_SIZE + 1)
        ]

    def _blit_chunks(self, view: pygame.Surface, camera: Camera) -> None:
        visible_chunks = self._list_visible_chunks(view, camera)
        cached_chunks = [key for key in visible_chunks if key in self._chunks]
        if len(cached_chunks) < len(visible_chunks):
            view.fill(theme.BACKGROUND)
            self._blit_placeholder(view, camera, None)
        for key in cached_chunks:
            self._chunks.move_to_end(key)
        view.fblits(
            [
                (self._chunks[x, y], (x * CHUNK_SIZE - camera.left, y * CHUNK_SIZE - camera.top))
                for x, y in cached_chunks
            ]
        )

    def _blit_placeholder(self, view: pygame.Surface, camera: Camera, alpha: int | None) -> None:
        if self._placeholder:
            snapshot, snapshot_camera = self._placeholder
            snapshot.set_alpha(alpha)
            view.blit(snapshot, (snapshot_camera.left - camera.left, snapshot_camera.top - camera.top))

    def _get_next_buffer(self, size: tuple[int, int]) -> pygame.Surface:
        """Return a surface of `size` from one of two alternating buffers.

        Allocating a surface at each zoom step can cost a whole frame.
        """
        self._buffers.reverse()
        if not self._buffers[0].get_rect().contains((0, 0), size):
            self._buffers[0] = pygame.Surface((size[0] + _BUFFER_MARGIN, size[1] + _BUFFER_MARGIN))
        return self._buffers[0].subsurface((0, 0), size)

    def _invalidate_chunks(self, view: pygame.Surface, camera: Camera) -> None:
        """Discard all chunks, keeping their image as the placeholder, scaled to the zoom of `camera`."""
        old_camera = self._last_camera
        snapshot = self._get_next_buffer(view.size)
        self._blit_chunks(snapshot, old_camera)
        self._chunks.clear()
        if not self._cache_key or old_camera.zoom == camera.zoom:
            placeholder_camera = old_camera if self._cache_key else replace(camera)
            self._placeholder = snapshot, placeholder_camera
            return
        zoom_ratio = camera.zoom / old_camera.zoom
        visible_rect = Rect(
            old_camera.convert_to_view(camera.convert_to_map((0, 0))),
            (view.width / zoom_ratio, view.height / zoom_ratio),
        ).clip(view.get_rect())
        self._placeholder = None
        size = (int(visible_rect.w * zoom_ratio), int(visible_rect.h * zoom_ratio))
        if all(size):
            scaled_camera = Camera(
                camera.zoom,
                round((old_camera.left + visible_rect.x) * zoom_ratio),
                round((old_camera.top + visible_rect.y) * zoom_ratio),
            )
            self._placeholder = (
                pygame.transform.scale(snapshot.subsurface(visible_rect), size, self._get_next_buffer(size)),
                scaled_camera,
            )
