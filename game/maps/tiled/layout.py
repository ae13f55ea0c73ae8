"""A map's grid: its hex geometry and its extent."""

from xml.etree.ElementTree import Element

from msgspec.structs import replace

from game import limits
from game.errors import require
from game.maps.hexes import Grid
from game.maps.tiled import attributes
from game.maps.tiled.pytmx_adapter import Layer
from game.maps.tiled.stars import StarMarker

_EMPTY_MAP_SIDE = 24


def read_grid(root: Element) -> Grid:
    """Return the validated grid of the map `root`. An infinite map's is 1 x 1 until `fit_to_contents`."""
    orientation = root.get("orientation", "orthogonal")
    require(
        orientation.lower() == "hexagonal",
        f"The map is {orientation[:20]}, not hexagonal. In Tiled, open Map > Map Properties "
        "and set Orientation to Hexagonal (Staggered).",
    )
    is_infinite = attributes.read_bool(root, "infinite")
    grid = Grid(
        columns=1 if is_infinite else attributes.read_int(root, "width", min_value=1),
        rows=1 if is_infinite else attributes.read_int(root, "height", min_value=1),
        axis="x" if root.get("staggeraxis", "").lower() == "x" else "y",
        even=root.get("staggerindex", "").lower() == "even",
        tile_width=attributes.read_int(root, "tilewidth", min_value=2),
        tile_height=attributes.read_int(root, "tileheight", min_value=2),
        side=attributes.read_int(root, "hexsidelength", min_value=0),
    )
    require(
        grid.side <= (grid.tile_width if grid.axis == "x" else grid.tile_height),
        "The hexes' sides are longer than their tiles. In Tiled, open Map > Map Properties "
        "and shorten Tile Side Length.",
    )
    return _validate_grid_size(grid, "In Tiled, use Map > Resize Map.")


def fit_to_contents(grid: Grid, layers: list[Layer], markers: list[StarMarker]) -> Grid:
    """Return the `grid` of an infinite map, resized to cover `markers` and the visible tiles of `layers`."""
    cols = [marker.cell[0] for marker in markers]
    rows = [marker.cell[1] for marker in markers]
    for layer in layers:
        if layer.settings.visible and layer.cells and layer.cells.unique_gids:
            cols += int(layer.cells.cols.min()), int(layer.cells.cols.max())
            rows += int(layer.cells.rows.min()), int(layer.cells.rows.max())
    if not cols:
        return replace(grid, columns=_EMPTY_MAP_SIDE, rows=_EMPTY_MAP_SIDE)
    left, top, right, bottom = min(cols), min(rows), max(cols), max(rows)
    return _validate_grid_size(
        replace(grid, first_col=left, first_row=top, columns=right - left + 1, rows=bottom - top + 1),
        f"It runs from column {left}, row {top} to column {right}, row {bottom}; erase the furthest.",
    )


def _validate_grid_size(grid: Grid, advice: str) -> Grid:
    require(
        max(grid.columns, grid.rows) <= limits.MAX_MAP_SIDE,
        f"The map is {grid.columns:,} x {grid.rows:,} hexes; "
        f"the limit is {limits.MAX_MAP_SIDE} a side. {advice}",
    )
    return grid
