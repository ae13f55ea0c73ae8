"""Lays out a map for monochrome printing. Empires are identified by number instead of color."""

from collections import defaultdict
from math import hypot
from typing import NamedTuple

from game.engine.reports import MapFigure
from game.maps.hexes import HexIndex, Point

MAP_WIDTH = 1000
_MAX_HEIGHT, _MARGIN = 860, 60


class SiteSymbol(NamedTuple):
    """One site of a printed map, positioned in SVG units."""

    x: float
    y: float
    name: str
    # The owner's seat plus 1, or 0 if there is no owner.
    owner_number: int
    is_home: bool
    label: str
    forces_text: str
    has_alert: bool


class MapLayout(NamedTuple):
    """The geometry of a printed map, in SVG units. Its width is `MAP_WIDTH`."""

    height: float
    # All symbols are scaled in proportion to this.
    font_size: float
    lanes: list[tuple[Point, Point]]
    borders: list[tuple[Point, Point]]
    routes: list[tuple[Point, Point]]
    symbols: list[SiteSymbol]
    names: list[str]


def build_map_layout(figure: MapFigure) -> MapLayout:
    """Scale `figure` to fit the page, and return its lines and symbols."""
    grid = figure.grid
    static_layer, dynamic_layer = figure.static_layer, figure.dynamic_layer
    sectors = static_layer.sectors
    edges = [edge for sector in sectors.adjacency for edge in sectors.get_outline(sector)] if sectors else []
    points = [start for start, _ in edges] or [grid.get_center(site.hex_index) for site in static_layer.sites]
    xs, ys = zip(*points, strict=True)
    left, top = min(xs), min(ys)
    width, height = max(xs) - left or 1, max(ys) - top or 1
    zoom = min((MAP_WIDTH - 2 * _MARGIN) / width, (_MAX_HEIGHT - 2 * _MARGIN) / height, 70 / grid.hex_size[1])
    font_size = round(min(15, grid.hex_size[1] * zoom * (0.6 if sectors else 0.3)), 2)

    def project_point(location: HexIndex | Point) -> Point:
        x, y = location if isinstance(location, tuple) else grid.get_center(location)
        return round((x - left - width / 2) * zoom + MAP_WIDTH / 2, 1), round((y - top) * zoom + _MARGIN, 1)

    def build_route_segment(start: HexIndex, end: HexIndex) -> tuple[Point, Point]:
        """Return the line from `start` to `end`, shortened so that its arrowhead clears the symbol."""
        (start_x, start_y), (end_x, end_y) = project_point(start), project_point(end)
        length_fraction = 1 - font_size * 1.1 / (hypot(end_x - start_x, end_y - start_y) or 1)
        tip_x = round(start_x + (end_x - start_x) * length_fraction, 1)
        tip_y = round(start_y + (end_y - start_y) * length_fraction, 1)
        return (start_x, start_y), (tip_x, tip_y)

    force_labels: defaultdict[HexIndex, list[str]] = defaultdict(list)
    for marker in dynamic_layer.markers:
        text = f"E{marker.seat + 1}"
        if marker.text.isdecimal():
            text += f"×{marker.text}"
        elif marker.text.startswith("T"):
            text += f" {marker.text}"
        force_labels[marker.hex_index].append(f"({text})" if marker.is_hollow else text)
    alert_hexes = {badge.hex_index for badge in dynamic_layer.badges}
    symbols = [
        SiteSymbol(
            *project_point(site.hex_index),
            site.name,
            0 if site.owner is None else site.owner + 1,
            site.kind == "home",
            site.label.strip("?"),
            " ".join(force_labels[site.hex_index]),
            site.hex_index in alert_hexes,
        )
        for site in static_layer.sites
    ]
    routes = [
        build_route_segment(*pair)
        for arrow in dynamic_layer.arrows
        for pair in zip(arrow.path, arrow.path[1:], strict=False)
    ]
    lanes = [(project_point(start), project_point(end)) for start, end in static_layer.lanes]
    return MapLayout(
        round(height * zoom + 2 * _MARGIN),
        font_size,
        lanes,
        [(project_point(start), project_point(end)) for start, end in edges],
        routes,
        symbols,
        figure.names,
    )
