"""Finds a map's stars among its objects and painted tiles."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from game import limits
from game.errors import UserError, require
from game.maps.hexes import Grid
from game.maps.names import assign_unique_names
from game.maps.starmap import Star
from game.maps.tiled import attributes
from game.maps.tiled.normalization import GID_MASK, validate_star_count
from game.maps.tiled.pytmx_adapter import Layer, Properties
from game.maps.tiled.tilesets import Tilesets
from game.text import format_count, format_list, normalize_name, normalize_whitespace

_GAME_CLASSES = frozenset({"star", "void", "sector", "link", "cloud", "asteroids"})
_STAR_PROPERTIES = frozenset({"home", "yield", "planet"})


class StarMarker(NamedTuple):
    """A star or void as drawn in Tiled, before validation. `object_id` is None for a painted tile."""

    cell: tuple[int, int]
    layer_name: str
    properties: Properties
    name: str = ""
    object_id: int | None = None
    # Its source in the file: the (layer, object) elements, and a (layer, column, row) per painted tile.
    object_elements: tuple[Element, Element] | None = None
    tile_locations: tuple[tuple[Element, int, int], ...] = ()
    is_void: bool = False

    def __str__(self) -> str:
        if self.object_id is None:
            return f'the star painted in layer "{self.layer_name}"'
        label = f'"{self.name[: limits.MAX_NAME_LENGTH]}" ' if self.name else ""
        noun = "void" if self.is_void else "star"
        return f'the {noun} {label}(object {self.object_id} in layer "{self.layer_name}")'

    @property
    def location_text(self) -> str:
        """The column and row, formatted for a message."""
        return f"column {self.cell[0]}, row {self.cell[1]}"


def find_star_markers(
    layers: list[Layer], tilesets: Tilesets, grid: Grid, warnings: list[str], allow_empty: bool
) -> list[StarMarker]:
    """Return a marker for each hex with a visible star or void, even outside the bounds of `grid`.

    Raise `UserError` if there are no stars, unless `allow_empty` is true.
    """
    markers: dict[tuple[int, int], StarMarker] = {}
    hidden_counts: dict[str, int] = {}
    for layer in layers:
        for marker, is_visible in _iterate_layer_markers(layer, tilesets, grid):
            if not is_visible:
                hidden_counts[layer.name] = hidden_counts.get(layer.name, 0) + 1
                continue
            markers[marker.cell] = (
                _merge_markers(markers[marker.cell], marker) if marker.cell in markers else marker
            )
            validate_star_count(len(markers), layer.name)
    omission_warnings = [
        f'Layer "{name}" has {format_count(hidden_count, "hidden star")}, '
        "left out until shown again in Tiled."
        for name, hidden_count in hidden_counts.items()
    ]
    omission_warnings += _get_missing_class_warnings(layers, tilesets)
    no_stars_message = "There are no stars. In Tiled, add objects or paint tiles whose class is star."
    require(
        allow_empty or not all(marker.is_void for marker in markers.values()),
        " ".join([no_stars_message, *omission_warnings[:3]]),
    )
    warnings += omission_warnings
    return list(markers.values())


def _get_missing_class_warnings(layers: list[Layer], tilesets: Tilesets) -> Iterator[str]:
    """Yield warnings about objects that resemble stars by tile, class spelling or properties."""
    for layer in layers:
        if not layer.settings.visible:
            continue
        star_gids = {
            map_object.tile & GID_MASK
            for map_object in layer.objects
            if tilesets.get_object_class(map_object) == "star"
        }
        labels = []
        for map_object, element in zip(layer.objects, layer.element.iterfind("object"), strict=False):
            if (
                not map_object.visible
                or (object_class := tilesets.get_object_class(map_object)) in _GAME_CLASSES
            ):
                continue
            is_annotation = "points" in vars(map_object) or element.find("text") is not None
            resembles_star = (
                not object_class and not is_annotation and map_object.tile & GID_MASK in star_gids
            )
            if (
                resembles_star
                or _is_misspelled_star(object_class)
                or map_object.properties.keys() & _STAR_PROPERTIES
            ):
                labels.append(
                    f'"{normalize_whitespace(map_object.name)[: limits.MAX_NAME_LENGTH]}"'
                    if map_object.name
                    else f"object {map_object.id}"
                )
        if labels:
            yield (
                f'Layer "{layer.name}" has {format_count(len(labels), "object")} without the class star, '
                f"left out: {format_list(labels)}. To make a star, set its class in Tiled."
            )


@lru_cache(maxsize=256)
def _is_misspelled_star(object_class: str) -> bool:
    return SequenceMatcher(None, "star", unicodedata.normalize("NFKC", object_class[:20])).ratio() >= 0.75


def _iterate_layer_markers(layer: Layer, tilesets: Tilesets, grid: Grid) -> Iterator[tuple[StarMarker, bool]]:
    """Yield a marker for each star or void in `layer`, and whether it is visible."""
    offset_x, offset_y, _, is_visible = layer.settings
    for map_object, element in zip(layer.objects, layer.element.iterfind("object"), strict=False):
        if tilesets.is_site(map_object):
            cell = grid.find_nearest_cell(
                *tilesets.compute_object_rect(map_object, offset_x, offset_y).get_center()
            )
            properties = {**tilesets.get_tile_info(map_object.tile).properties, **map_object.properties}
            marker = StarMarker(
                cell,
                layer.name,
                properties,
                map_object.name.strip(),
                map_object.id,
                (layer.element, element),
                is_void=tilesets.get_object_class(map_object) == "void",
            )
            yield marker, is_visible and map_object.visible
    if layer.cells:
        star_gids = [
            gid for gid in layer.cells.unique_gids if tilesets.get_tile_info(gid).tile_class == "star"
        ]
        is_star = np.isin(layer.cells.gids, star_gids)
        cols, rows, gids = (
            array[is_star].tolist() for array in (layer.cells.cols, layer.cells.rows, layer.cells.gids)
        )
        for col, row, gid in zip(cols, rows, gids, strict=True):
            x, y = grid.get_cell_center(col, row)
            cell = grid.find_nearest_cell(x + offset_x, y + offset_y)
            yield (
                StarMarker(
                    cell,
                    layer.name,
                    tilesets.get_tile_info(gid).properties,
                    tile_locations=((layer.element, col, row),),
                ),
                is_visible,
            )


def _merge_markers(existing_marker: StarMarker, new_marker: StarMarker) -> StarMarker:
    """Merge two markers in one hex. An object's name and properties override a painted tile's."""
    if existing_marker.object_id is not None and new_marker.object_id is not None:
        raise UserError(
            f"The hex at {new_marker.location_text} holds both {existing_marker} and {new_marker}. "
            "In Tiled, move or delete one."
        )
    base_marker, overriding_marker = (
        (existing_marker, new_marker) if existing_marker.object_id is None else (new_marker, existing_marker)
    )
    return overriding_marker._replace(
        properties={**base_marker.properties, **overriding_marker.properties},
        tile_locations=base_marker.tile_locations + overriding_marker.tile_locations,
    )


def build_stars(markers: list[StarMarker], grid: Grid, warnings: list[str]) -> tuple[Star, ...]:
    """Return a validated, uniquely named `Star` for each of `markers`, appending problems to `warnings`."""
    stars = []
    names_by_home: dict[int, str] = {}
    taken_names = {marker.name.casefold() for marker in markers}
    void_names = (f"Void {suffix}" for suffix in itertools.count(1) if f"void {suffix}" not in taken_names)
    names, numbered_names = assign_unique_names(
        [_validate_name(marker) or (next(void_names) if marker.is_void else "") for marker in markers]
    )
    if numbered_names:
        warnings.append(
            f"Stars that shared a name were numbered: {format_list(numbered_names)}. Rename them in Tiled."
        )
    for marker, name in zip(markers, names, strict=True):
        if not grid.contains_cell(*marker.cell):
            raise UserError(
                f"At {marker.location_text}, {marker} is off the map of {grid.columns} x {grid.rows} hexes. "
                "In Tiled, move it onto the map or use Map > Resize Map."
            )
        terrain = normalize_whitespace(marker.properties.get("terrain") or "").lower()[
            : limits.MAX_NAME_LENGTH
        ]
        if marker.is_void:
            stars.append(Star(name, *marker.cell, terrain=terrain, void=True))
            continue
        home = _parse_int_property(marker, "home", limits.MAX_STARS) or 0
        if home and names_by_home.setdefault(home, name) != name:
            warnings.append(
                f"{names_by_home[home]} is already home {home}, so {name} is not. Give it another number."
            )
            home = 0
        fixed_yield = _parse_int_property(marker, "yield", limits.MAX_YIELD)
        color = _parse_star_color(marker, name, warnings)
        planet_class = _parse_planet_class(marker, name, warnings)
        empire = _parse_empire_number(marker)
        stars.append(Star(name, *marker.cell, home, fixed_yield, color, planet_class, terrain, empire))
    return tuple(stars)


def _validate_name(marker: StarMarker) -> str:
    try:
        return marker.name and normalize_name(marker.name, "star")
    except UserError as error:
        raise UserError(f"{error} In Tiled, rename {marker}.") from error


def _parse_int_property(marker: StarMarker, key: str, max_value: int) -> int | None:
    text = marker.properties.get(key)
    if not text:
        return None
    # Accept 2.0, as Tiled may save an integral float, but not 1.000, which could mean one thousand.
    match = re.fullmatch(r"\+?([0-9]{1,9})(\.00?)?", text)
    if not match or int(match[1]) > max_value:
        raise UserError(
            f'At {marker.location_text}, {marker} has {key} "{text[:40]}". '
            f"In Tiled, make it a whole number up to {max_value:,}."
        )
    return int(match[1])


def _parse_planet_class(marker: StarMarker, name: str, warnings: list[str]) -> str:
    text = marker.properties.get("planet") or ""
    match = re.fullmatch(r"(?:class )?([ab])(?:[ -]class)?", text.lower())
    if text and not match:
        warnings.append(f'The planet "{text[:40]}" of {name} is ignored. Its class is A or B.')
    return match[1].upper() if match else ""


def _parse_empire_number(marker: StarMarker) -> int:
    """Return the numeric empire property, or 0. Many maps store an unrelated empire name in it."""
    text = marker.properties.get("empire") or ""
    return int(text) if re.fullmatch("[0-9]{1,2}", text) else 0


def _parse_star_color(marker: StarMarker, name: str, warnings: list[str]) -> str:
    text = (marker.properties.get("colour") or "").lower()
    if not text:
        return ""
    if rgba := attributes.parse_color(re.sub(r"^#(\w)(\w)(\w)$", r"\1\1\2\2\3\3", text)):
        return "#" + bytes(rgba[:3]).hex()
    if re.fullmatch(r"[a-z]{3,24}", color_name := re.sub("[ -]", "", text)):
        return color_name
    warnings.append(f'The colour "{text[:40]}" of {name} is ignored. Use a word such as red, or #rrggbb.')
    return ""
