"""Updates the sites, links, terrain and title in a user's Tiled file, preserving everything else."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from game.errors import require
from game.maps.hexes import HexIndex
from game.maps.starmap import Star, Starmap
from game.maps.tiled import attributes
from game.maps.tiled.cells import erase_cells
from game.maps.tiled.files import MapFileReader, resolve_source_path
from game.maps.tiled.formats import is_json
from game.maps.tiled.json_writer import serialize_json_tree
from game.maps.tiled.normalization import LayerSettings
from game.maps.tiled.reader import MapReadResult, read_map_tree
from game.maps.tiled.stars import StarMarker
from game.maps.tiled.writer import (
    build_link_object,
    build_terrain_object,
    get_star_properties,
    serialize_xml_tree,
)

_STAR_LAYER_NAME = "Stars"
_PROPERTY_ALIASES = {"color": "colour"}


def build_updated_file(
    source_bytes: bytes,
    source_path: Path,
    starmap: Starmap,
    original_hexes: Mapping[HexIndex, HexIndex],
    target_path: Path,
) -> bytes:
    """Return `source_bytes`, read from `source_path`, updated to `starmap` for saving at `target_path`.

    `original_hexes` maps the current hex of each site that came from the file to its hex in the file. Raise
    `UserError` if the result would not read back as `starmap`.
    """
    file_reader = MapFileReader()
    root = file_reader.load_tree(source_path, "map", source_bytes, editable=True)
    read_result = read_map_tree(root, source_path, file_reader, allow_empty=True)
    _MapTreeUpdater(root, read_result).apply_changes(starmap, original_hexes)
    if target_path.parent.resolve() != source_path.parent.resolve():
        _rebase_paths(root, source_path.parent, target_path.parent)
    if starmap.name != read_result.loaded_map.starmap.name:
        _set_property(root, "title", starmap.name)
    data = serialize_json_tree(root) if is_json(source_bytes) else serialize_xml_tree(root)
    file_reader = MapFileReader()
    written_root = file_reader.load_tree(target_path, "map", data)
    written_map = read_map_tree(written_root, target_path, file_reader, allow_empty=True).loaded_map
    require(
        _get_comparison_key(written_map.starmap) == _get_comparison_key(starmap),
        f"These stars cannot be written into {source_path.name} so as to read back the same. "
        "Edit it in Tiled.",
    )
    return data


def _get_comparison_key(starmap: Starmap) -> object:
    return set(starmap.sites.values()), set(starmap.links), starmap.terrain_patches


class _MapTreeUpdater:
    """Edits the tree `root` in place, using the source elements recorded in `read_result`."""

    def __init__(self, root: Element, read_result: MapReadResult) -> None:
        starmap = read_result.loaded_map.starmap
        markers = read_result.markers
        self._links = read_result.links
        self._patches = read_result.patches
        self._root = root
        self._grid = starmap.grid
        self._original_key = _get_comparison_key(starmap)
        self._original_sites = {
            (hex_index := starmap.grid.get_hex_index(*marker.cell)): (starmap.sites[hex_index], marker)
            for marker in markers
        }
        self._object_ids = count(_compute_next_id(root, "nextobjectid", ("object",)))
        self._cells_to_erase = defaultdict[Element, set[tuple[int, int]]](set)
        self._elements_to_remove = defaultdict[Element, set[Element]](set)
        # New stars are copies of the star object with the fewest properties, as it was before any edit.
        # The prototype is a (marker, layer element, object element) tuple.
        star_objects = [
            (marker, *marker.object_elements)
            for marker in markers
            if marker.object_elements and not marker.is_void
        ]
        self._prototype = min(
            star_objects, key=lambda star_object: len(_get_marker_properties(star_object[0])), default=None
        )
        self._prototype_element = deepcopy(self._prototype[2]) if self._prototype else None
        self._default_layer: Element | None = None

    def apply_changes(self, starmap: Starmap, original_hexes: Mapping[HexIndex, HexIndex]) -> None:
        if _get_comparison_key(starmap) == self._original_key:
            return
        homes = {
            original_hexes.get(hex_index): star.home
            for hex_index, star in starmap.systems.items()
            if star.home
        }
        self._homes_changed = homes != {
            hex_index: star.home for hex_index, (star, _) in self._original_sites.items() if star.home
        }
        for hex_index in self._original_sites.keys() - original_hexes.values():
            marker = self._original_sites[hex_index][1]
            self._erase_marker_tiles(marker)
            if marker.object_elements:
                self._elements_to_remove[marker.object_elements[0]].add(marker.object_elements[1])
        self._update_links(starmap)
        self._update_terrain(starmap.terrain_patches)
        for hex_index, star in starmap.sites.items():
            if hex_index in original_hexes:
                self._update_star(star, *self._original_sites[original_hexes[hex_index]])
            else:
                self._add_star(star)
        for layer, elements in self._elements_to_remove.items():
            layer[:] = [element for element in layer if element not in elements]
        for layer, cells in self._cells_to_erase.items():
            erase_cells(
                layer,
                attributes.read_int(self._root, "width", 1),
                attributes.read_int(self._root, "height", 1),
                cells,
            )
        self._root.set("nextobjectid", str(next(self._object_ids)))

    def _update_links(self, starmap: Starmap) -> None:
        for link in self._links:
            if link.endpoints not in starmap.links:
                self._elements_to_remove[link.layer].add(link.element)
        for endpoints in sorted(set(starmap.links) - {link.endpoints for link in self._links}):
            centers = (self._grid.get_cell_center(*cell) for cell in endpoints)
            self._ensure_default_layer().append(build_link_object(next(self._object_ids), *centers))

    def _update_terrain(self, new_patches: set[tuple[str, HexIndex]]) -> None:
        for terrain, hex_index, layer, source in self._patches:
            if hex_index is None or (terrain, hex_index) in new_patches:
                continue
            if isinstance(source, Element):
                self._elements_to_remove[layer].add(source)
            else:
                self._cells_to_erase[layer].add(source)
        for terrain, hex_index in sorted(new_patches - {patch[:2] for patch in self._patches}):
            self._ensure_default_layer().append(
                build_terrain_object(next(self._object_ids), terrain, self._grid, hex_index)
            )

    def _erase_marker_tiles(self, marker: StarMarker) -> None:
        for layer, col, row in marker.tile_locations:
            self._cells_to_erase[layer].add((col, row))

    def _update_star(self, star: Star, original_star: Star, marker: StarMarker) -> None:
        has_moved = (star.col, star.row) != marker.cell
        if has_moved:
            self._erase_marker_tiles(marker)
        # Give a painted star an object to store its name, because generated names change with every edit.
        if not marker.object_elements:
            self._add_star(star, {} if has_moved else _get_marker_properties(marker))
            return
        element = marker.object_elements[1]
        if marker.name != star.name:
            element.set("name", star.name)
        self._move_object(element, marker.cell, star)
        original_properties = _format_star_properties(original_star)
        marker_properties = _get_marker_properties(marker)
        for key, value in _format_star_properties(star).items():
            # Clear a home number that was ignored as a duplicate, because it may now be unique.
            is_ignored_home = (
                self._homes_changed and key == "home" and not value and marker_properties.get(key, "0") != "0"
            )
            if (
                value != original_properties[key]
                or is_ignored_home
                or (value and has_moved and marker.tile_locations)
            ):
                _set_property(element, key, value or _UNSET_PROPERTY_VALUES[key])

    def _move_object(self, element: Element, cell: tuple[int, int], star: Star) -> None:
        start, end = self._grid.get_cell_center(*cell), self._grid.get_cell_center(star.col, star.row)
        for axis, old_position, new_position in zip("xy", start, end, strict=True):
            if old_position != new_position:
                coordinate = attributes.read_float(element, axis) + new_position - old_position
                element.set(axis, f"{coordinate:.10g}")

    def _add_star(self, star: Star, tile_properties: Mapping[str, str] | None = None) -> None:
        inherited_properties = dict(tile_properties or {})
        uses_prototype = self._prototype and not star.void
        if self._prototype and self._prototype_element is not None and uses_prototype:
            element = deepcopy(self._prototype_element)
            element[:] = [child for child in element if child.tag != "properties"]
            self._move_object(element, self._prototype[0].cell, star)
            inherited_properties |= _get_marker_properties(self._prototype[0])
        else:
            x, y = self._grid.get_cell_center(star.col, star.row)
            size = min(self._grid.hex_size) / 2
            bounds = {"x": x - size / 2, "y": y - size / 2, "width": size, "height": size}
            element = Element(
                "object",
                {key: f"{value:.10g}" for key, value in bounds.items()},
                type="void" if star.void else "star",
            )
            element.tail = "\n  "
            SubElement(element, "ellipse")
        element.attrib.update(id=str(next(self._object_ids)), name=star.name)
        for key, value in _format_star_properties(star).items():
            if value or key in inherited_properties:
                _set_property(element, key, value or _UNSET_PROPERTY_VALUES[key])
        layer = self._prototype[1] if self._prototype and uses_prototype else self._ensure_default_layer()
        layer.append(element)

    def _ensure_default_layer(self) -> Element:
        """Return a "Stars" object layer that is neither offset nor hidden, adding one if necessary."""
        if self._default_layer is None:
            layers = filter(_has_default_settings, self._root.iterfind("objectgroup"))
            self._default_layer = next(
                (layer for layer in layers if layer.get("name") == _STAR_LAYER_NAME), None
            )
        if self._default_layer is None:
            layer_id = _compute_next_id(
                self._root, "nextlayerid", ("layer", "objectgroup", "imagelayer", "group")
            )
            self._root.set("nextlayerid", str(layer_id + 1))
            self._default_layer = SubElement(
                self._root, "objectgroup", id=str(layer_id), name=_STAR_LAYER_NAME
            )
        return self._default_layer


# The value that unsets each property that a star would otherwise inherit from its tile or template.
_UNSET_PROPERTY_VALUES = {"home": "0", "yield": "", "colour": "", "planet": "", "terrain": "", "empire": ""}


def _has_default_settings(layer: Element) -> bool:
    has_parallax = any(attributes.read_float(layer, key, 1) != 1 for key in ("parallaxx", "parallaxy"))
    return LayerSettings().combine_with_layer(layer) == LayerSettings() and not has_parallax


def _compute_next_id(root: Element, counter_key: str, tags: tuple[str, ...]) -> int:
    used_ids = [element.get("id", "") for element in root.iter() if element.tag in tags]
    max_id = max((int(text) for text in used_ids if re.fullmatch("[0-9]{1,9}", text)), default=0)
    counter_text = root.get(counter_key, "")
    return max(max_id + 1, int(counter_text) if re.fullmatch("[0-9]{1,9}", counter_text) else 1)


def _format_star_properties(star: Star) -> dict[str, str]:
    return {key: "" if value is None else str(value) for key, value in get_star_properties(star).items()}


def _get_marker_properties(marker: StarMarker) -> dict[str, str]:
    return {key: value for key in _UNSET_PROPERTY_VALUES if (value := marker.properties.get(key))}


def _set_property(element: Element, key: str, value: str) -> None:
    name = key
    for group in element.findall("properties"):
        for property_element in list(group):
            normalized_name = property_element.get("name", "").strip().lower()
            if _PROPERTY_ALIASES.get(normalized_name, normalized_name) == key:
                name = property_element.attrib["name"]
                group.remove(property_element)
    if element.find("properties") is None:
        element.insert(0, Element("properties"))
    type_attribute = {"type": "int"} if key in ("home", "yield", "empire") and value else {}
    SubElement(
        element.findall("properties")[-1], "property", {"name": name, **type_attribute, "value": value}
    )


def _rebase_paths(root: Element, old_directory: Path, new_directory: Path) -> None:
    """Rewrite relative paths in `root` so that they reference the same files from `new_directory`."""
    for element in root.iter():
        is_file = element.tag == "property" and element.get("type") == "file"
        path_keys = ("source", "template", "value") if is_file else ("source", "template")
        for key in path_keys:
            # URLs and absolute paths do not depend on the map's directory.
            if (reference := element.get(key)) and not re.match(r"\w+:|[/\\]", reference):
                path = resolve_source_path(old_directory.resolve(), reference)
                # On Windows no relative path leads to another drive.
                is_same_drive = path.drive == new_directory.resolve().drive
                if is_same_drive:
                    path = Path(os.path.relpath(path, new_directory.resolve()))
                element.set(key, path.as_posix())
