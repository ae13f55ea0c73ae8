"""The camera, which determines the visible part of the map."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect

from game.maps.hexes import Point


@dataclass
class Camera:
    """A zoom factor and the position of the view's top left corner.

    `left` and `top` are in zoomed pixels. They are integers, so that chunks are blitted without blur.
    """

    zoom: float = 1
    left: int = 0
    top: int = 0

    def convert_to_view(self, point: Point) -> Point:
        """Convert `point` from map pixels to view pixels."""
        return point[0] * self.zoom - self.left, point[1] * self.zoom - self.top

    def convert_to_map(self, point: Point) -> Point:
        """Convert `point` from view pixels to map pixels."""
        return (point[0] + self.left) / self.zoom, (point[1] + self.top) / self.zoom

    def align_point(self, map_point: Point, view_point: Point) -> None:
        """Pan so that `map_point` appears at `view_point`."""
        self.left = round(map_point[0] * self.zoom - view_point[0])
        self.top = round(map_point[1] * self.zoom - view_point[1])


def fit_camera_to_points(points: Sequence[Point], bounds: Rect, max_zoom: float) -> Camera:
    """Return the camera that centers the map `points` in the view's `bounds`, zoomed at most `max_zoom`."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    width, height = max(max(xs) - min(xs), 1), max(max(ys) - min(ys), 1)
    camera = Camera(min(max_zoom, max(bounds.w, 1) / width, max(bounds.h, 1) / height))
    camera.align_point(((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2), bounds.center)
    return camera
