"""Rewrites a map's XML as the plain subset that pytmx reads correctly.

Tilesets and templates are inlined, groups are flattened into their layers, `class` becomes a
lower-case `type`, every number is validated, and data that the game does not use is dropped.
"""

from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from game import limits
from game.errors import UserError, require
from game.maps.art import UNTINTED, Tint
from game.maps.tiled import attributes
from game.maps.tiled.cells import Cells, read_cells
from game.maps.tiled.files import MapFileReader, resolve_source_path

GID_MASK = 0x0FFFFFFF
_CANONICAL_PROPERTY_NAMES = {
    name: name for name in ("title", "description", "home", "yield", "colour", "planet", "terrain", "empire")
} | {"color": "colour"}
_UNSET_VALUES = {"name": "", "width": "0", "height": "0", "gid": "0"}
_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")
# Tilesets that only templates reference get gids from here up, above those of the map's tilesets.
_TEMPLATE_GID_BASE = 1 << 27


class LayerSettings(NamedTuple):
    """A layer's effective settings, including those of its groups. pytmx drops or rounds each of them."""

    x: float = 0
    y: float = 0
    tint: Tint = UNTINTED
    visible: bool = True

    def combine_with_layer(self, layer: Element) -> LayerSettings:
        """Return the effective settings of `layer`, a child of the group that has these settings."""
        red, green, blue, alpha = attributes.parse_color(layer.get("tintcolor")) or UNTINTED
        layer_tint = red, green, blue, alpha * min(attributes.read_float(layer, "opacity", 1, 0), 1)
        red, green, blue, alpha = (
            round(parent_channel * layer_channel / 255)
            for parent_channel, layer_channel in zip(self.tint, layer_tint, strict=True)
        )
        # Before Tiled 0.15 an image layer's offset was its x and y, which still apply if offsetx is absent.
        uses_position = layer.tag == "imagelayer" and "offsetx" not in layer.attrib
        x_key, y_key = (axis if uses_position and axis in layer.attrib else f"offset{axis}" for axis in "xy")
        return LayerSettings(
            self.x + attributes.read_float(layer, x_key),
            self.y + attributes.read_float(layer, y_key),
            (red, green, blue, alpha),
            self.visible and attributes.read_bool(layer, "visible", True),
        )


class NormalizedMap:
    """A normalized copy of the map `source`. `root` is the tree for pytmx.

    Each layer's id in `root` is its index from the bottom, and indexes the other public attributes.
    """

    def __init__(self, source: Element, directory: Path, file_reader: MapFileReader) -> None:
        self.root = Element("map")
        self.layer_settings: list[LayerSettings] = []
        self.layer_elements: list[Element] = []
        self.cells_by_layer: dict[int, Cells] = {}
        self._directory = directory
        self._file_reader = file_reader
        self._size = attributes.read_int(source, "width", 1), attributes.read_int(source, "height", 1)
        self._first_gids: dict[Path, int] = {}
        self._templates: dict[str, Element] = {}
        _copy_properties(self.root, source)
        for tileset in source.iterfind("tileset"):
            self._add_tileset(tileset, attributes.read_int(tileset, "firstgid", 1, 1), directory)
        pending_layers = [(layer, LayerSettings()) for layer in reversed(source)]
        while pending_layers:
            layer, parent_settings = pending_layers.pop()
            if layer.tag == "group":
                settings = parent_settings.combine_with_layer(layer)
                pending_layers += [(child, settings) for child in reversed(layer)]
            elif layer.tag in _LAYER_TAGS:
                self._add_layer(layer, parent_settings.combine_with_layer(layer))

    def _add_tileset(self, source: Element, first_gid: int, directory: Path) -> None:
        if source_path := source.get("source"):
            path = resolve_source_path(directory, source_path)
            source = self._file_reader.load_tree(path, "tileset")
            directory = path.parent
            self._first_gids[path.resolve()] = first_gid
        tileset = SubElement(self.root, "tileset", firstgid=str(first_gid), name=source.get("name", ""))
        _copy_int_attributes(
            tileset, source, "tilewidth", "tileheight", "margin", "spacing", "columns", "tilecount"
        )
        for key in ("objectalignment", "tilerendersize", "fillmode"):
            tileset.set(key, source.get(key, ""))
        for offset in source.iterfind("tileoffset"):
            SubElement(tileset, "tileoffset", {key: str(attributes.read_int(offset, key)) for key in "xy"})
        _copy_image(tileset, source, directory)
        for source_tile in source.iterfind("tile"):
            tile = SubElement(tileset, "tile", type=_get_element_class(source_tile))
            _copy_int_attributes(tile, source_tile, "id", "x", "y")
            _copy_properties(tile, source_tile)
            image = _copy_image(tile, source_tile, directory)
            if image is not None and "width" in source_tile.attrib:
                _copy_int_attributes(image, source_tile, "width", "height")

    def _add_layer(self, source: Element, settings: LayerSettings) -> None:
        layer_index = len(self.layer_settings)
        self.layer_settings.append(settings)
        self.layer_elements.append(source)
        layer = SubElement(self.root, source.tag, id=str(layer_index), name=source.get("name", ""))
        if source.tag == "layer":
            self.cells_by_layer[layer_index] = read_cells(source, *self._size, self._file_reader)
            layer.attrib.update(width="1", height="1")
            SubElement(layer, "data", encoding="csv").text = "0"
        elif source.tag == "objectgroup":
            if settings.visible and len(source) > limits.MAX_STARS:
                # Fail early to avoid parsing an oversized map. A later check also counts tiles' stars.
                visible_objects = (
                    map_object for map_object in source if attributes.read_bool(map_object, "visible", True)
                )
                validate_star_count(
                    sum(_get_element_class(map_object) == "star" for map_object in visible_objects),
                    layer.attrib["name"],
                )
            layer.set("draworder", source.get("draworder", "topdown"))
            layer.extend([self._normalize_object(map_object) for map_object in source.iterfind("object")])
        elif _copy_image(layer, source, self._directory) is None:
            self.root.remove(layer)
        else:
            layer.set(
                "repeats", "".join(axis for axis in "xy" if attributes.read_bool(source, f"repeat{axis}"))
            )

    def _normalize_object(self, source: Element) -> Element:
        if template_path := source.get("template"):
            template = self._load_template(template_path)
            # As in Tiled, an empty name or a zero size or gid does not override the template.
            overrides = {key: text for key, text in source.items() if _UNSET_VALUES.get(key) != text}
            merged = Element("object", template.attrib | overrides)
            merged.attrib.update(
                {"class": "", "type": _get_element_class(source) or _get_element_class(template)}
            )
            # The object's properties and outline come last, so they override the template's.
            merged.extend([*template, *source])
            source = merged
        # Store the gid as `tile`: pytmx would renumber a `gid` and lose its hex rotation bit.
        normalized_object = Element(
            "object",
            name=source.get("name", ""),
            type=_get_element_class(source),
            tile=str(attributes.read_gid(source)),
        )
        for key, text in source.items():
            if key in ("x", "y", "width", "height", "rotation"):
                attributes.read_float(source, key)
                normalized_object.set(key, text)
            elif key == "id":
                normalized_object.set(key, str(attributes.read_int(source, key)))
            elif key == "opacity":
                normalized_object.set(key, str(min(attributes.read_float(source, key, min_value=0), 1)))
            elif key == "visible":
                normalized_object.set(key, str(attributes.read_bool(source, key)))
        if len(source):
            _copy_properties(normalized_object, source)
            _copy_outline(normalized_object, source)
        return normalized_object

    def _load_template(self, template_path: str) -> Element:
        if template_path not in self._templates:
            path = resolve_source_path(self._directory, template_path)
            root = self._file_reader.load_tree(path, "template")
            template_object, tileset = root.find("object"), root.find("tileset")
            if template_object is None:
                raise UserError(f"The template {path.name} holds no object. Save it again from Tiled.")
            if tileset is not None and attributes.read_gid(template_object):
                first_gid = self._resolve_first_gid(tileset, path.parent)
                gid_offset = first_gid - attributes.read_int(tileset, "firstgid", 1, 1)
                template_object.set("gid", str(attributes.read_gid(template_object) + gid_offset))
            self._templates[template_path] = template_object
        return self._templates[template_path]

    def _resolve_first_gid(self, tileset: Element, directory: Path) -> int:
        """Return the first gid in this map of a template's `tileset`, adding the tileset if it is absent."""
        first_gid = self._first_gids.get(resolve_source_path(directory, tileset.get("source", "")).resolve())
        if first_gid is None:
            first_gid = _TEMPLATE_GID_BASE + (len(self.root.findall("tileset")) << 16)
            self._add_tileset(tileset, first_gid, directory)
        return first_gid


def validate_star_count(star_count: int, layer_name: str) -> None:
    """Raise a `UserError` that names `layer_name` if `star_count` exceeds `limits.MAX_STARS`."""
    if star_count > limits.MAX_STARS:
        raise UserError(
            f'Layer "{layer_name}" takes the map past the limit of {limits.MAX_STARS:,} stars. Delete some.'
        )


def _get_element_class(element: Element) -> str:
    return (element.get("class") or element.get("type") or "").strip().lower()


def _copy_int_attributes(target: Element, source: Element, *keys: str) -> None:
    for key in keys:
        target.set(key, str(attributes.read_int(source, key, min_value=0)))


def _copy_properties(target: Element, source: Element) -> None:
    for source_group in source.findall("properties"):
        target_group = SubElement(target, "properties")
        for source_property in source_group:
            if name := _CANONICAL_PROPERTY_NAMES.get(source_property.get("name", "").strip().lower()):
                SubElement(
                    target_group,
                    "property",
                    name=name,
                    value=source_property.get("value", source_property.text or "").strip(),
                )


def _copy_image(target: Element, source: Element, directory: Path) -> Element | None:
    source_image = source.find("image")
    if source_image is None or not source_image.get("source"):
        return None
    image = SubElement(
        target, "image", source=str(resolve_source_path(directory, source_image.attrib["source"]))
    )
    image.set("trans", source_image.get("trans", ""))
    _copy_int_attributes(image, source_image, "width", "height")
    return image


def _copy_outline(target: Element, source: Element) -> None:
    for shape in [child for child in source if child.tag in ("polygon", "polyline")][-1:]:
        corners = [pair.split(",") for pair in shape.get("points", "").split()]
        require(
            corners and all(len(corner) == 2 for corner in corners),
            f"The outline of {attributes.describe_element(source)} is broken. Draw it again in Tiled.",
        )
        for text in (text for corner in corners for text in corner):
            attributes.read_float(Element("object", source.attrib, points=text), "points")
        SubElement(target, "polygon", points=shape.attrib["points"])
