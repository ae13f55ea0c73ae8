"""Converts a Tiled JSON map, tileset or template to the element tree of its XML equivalent."""

import json
import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

type JsonObject = dict[str, Any]

# In an editable tree, this attribute holds the element's JSON object without its converted children.
SOURCE_ATTRIBUTE = "json-source"
LAYER_TAGS = {
    "tilelayer": "layer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
# For each parent tag, the JSON keys that hold arrays of children, and the children's tag.
# A tag of None means that each child's layer type determines its tag.
CHILD_ARRAYS: dict[str, dict[str, str | None]] = {
    "map": {"tilesets": "tileset", "layers": None},
    "group": {"layers": None},
    "objectgroup": {"objects": "object"},
    "tileset": {"tiles": "tile", "terrains": "terrain", "wangsets": "wangset"},
    "wangset": {"colors": "wangcolor"},
}
# For each parent tag, the JSON keys that hold a single child, whose tag is the key.
CHILD_OBJECTS = {"template": ("tileset", "object"), "tileset": ("tileoffset",), "tile": ("objectgroup",)}
IMAGE_PARENT_TAGS = "tileset", "tile", "imagelayer"
OUTLINE_TAGS = "polygon", "polyline"
SHAPE_TAGS = "ellipse", "point", "text"

_IMAGE_ATTRIBUTES = {
    "image": "source",
    "imagewidth": "width",
    "imageheight": "height",
    "transparentcolor": "trans",
}
# Control characters other than whitespace, and lone surrogates.
_INVALID_CHARACTER = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")


class JsonStructureError(ValueError):
    """Valid JSON that does not follow Tiled's schema. The message names the key."""


def parse_json_tree(data: bytes, expected_tag: str, editable: bool) -> Element:
    """Return the root element. `json_writer` can serialize an `editable` tree without loss."""
    document = json.loads(data)
    if not isinstance(document, dict):
        return Element("array")
    tag = _get_root_tag(document, expected_tag)
    return _convert_element(tag, document, editable) if tag == expected_tag else Element(tag)


def format_value(value: object) -> str:
    """Return a JSON value as XML attribute text."""
    if isinstance(value, str):
        if not value.isprintable() and (match := _INVALID_CHARACTER.search(value)):
            raise JsonStructureError(f"the text {value[:40]!r} has the character U+{ord(match[0]):04X}")
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    return json.dumps(value)


def _get_root_tag(document: JsonObject, expected_tag: str) -> str:
    if document.get("type") in ("map", "tileset", "template"):
        return str(document["type"])
    # Before Tiled 1.0 there was no "type".
    if "layers" in document:
        return "map"
    if "tilewidth" in document:
        return "map" if "orientation" in document else "tileset"
    return "template" if expected_tag == "template" and "object" in document else "object"


def _convert_element(tag: str, source: JsonObject, editable: bool) -> Element:
    """Return `source` as an element. Its children are replaced by empty values, preserving key order."""
    element = Element(tag)
    if tag == "tileset":
        _upgrade_legacy_tiles(source)
    if source.get("properties"):
        _upgrade_legacy_properties(source)
        SubElement(element, "properties").extend(
            [_convert_element("property", item, editable) for item in _take_array(source, "properties")]
        )
    for key, child_tag in CHILD_ARRAYS.get(tag, {}).items():
        for item in _take_array(source, key):
            element.append(_convert_element(child_tag or _get_layer_tag(item), item, editable))
    for key in CHILD_OBJECTS.get(tag, ()):
        if (child := source.get(key)) is not None:
            if not isinstance(child, dict):
                raise JsonStructureError(f'"{key}" of {_describe_object(source)} is not an object')
            element.append(_convert_element(key, child, editable))
            source[key] = {}
    if tag == "object":
        _convert_shape(element, source)
    elif tag == "layer":
        _convert_tile_data(element, source, editable)
    elif tag == "chunk":
        element.text = _take_tile_text(source)
    elif tag in IMAGE_PARENT_TAGS and source.get("image"):
        image = SubElement(element, "image")
        for key, attribute in _IMAGE_ATTRIBUTES.items():
            if source.get(key) is not None:
                image.set(attribute, format_value(source[key]))
    element.attrib = _convert_attributes(tag, source)
    if editable:
        element.set(SOURCE_ATTRIBUTE, json.dumps(source))
    return element


def _convert_attributes(tag: str, source: JsonObject) -> dict[str, str]:
    # A null coordinate is how JavaScript writes NaN: keep it, so that it fails validation.
    attributes = {
        key: format_value(value)
        for key, value in source.items()
        if (value is not None or key in ("x", "y")) and key != SOURCE_ATTRIBUTE
    }
    if tag == "imagelayer":
        # Tiled uses an image layer's x and y in XML only.
        attributes.pop("x", None)
        attributes.pop("y", None)
    elif tag == "property" and isinstance(source.get("value"), dict | list):
        # As in XML, a class or list property has no value attribute.
        del attributes["value"]
    return attributes


def _describe_object(source: JsonObject) -> str:
    if name := source.get("name"):
        return json.dumps(name)[:80]
    return f"the item with id {json.dumps(source['id'])[:20]}" if "id" in source else "an unnamed item"


def _get_array(source: JsonObject, key: str) -> list[JsonObject]:
    items = source.get(key)
    if items is None:
        return []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise JsonStructureError(f'"{key}" of {_describe_object(source)} is not an array of objects')
    return items


def _take_array(source: JsonObject, key: str) -> list[JsonObject]:
    if items := _get_array(source, key):
        source[key] = []
    return items


def _get_layer_tag(layer: JsonObject) -> str:
    if tag := LAYER_TAGS.get(str(layer.get("type"))):
        return tag
    raise JsonStructureError(
        f'"type" of the layer {_describe_object(layer)} is not one of {", ".join(LAYER_TAGS)}'
    )


def _convert_shape(element: Element, source: JsonObject) -> None:
    for tag in SHAPE_TAGS:
        if source.get(tag):
            SubElement(element, tag)
    for tag in OUTLINE_TAGS:
        if source.get(tag) is not None:
            points = (
                f"{format_value(point.get('x'))},{format_value(point.get('y'))}"
                for point in _get_array(source, tag)
            )
            SubElement(element, tag, points=" ".join(points))


def _convert_tile_data(layer: Element, source: JsonObject, editable: bool) -> None:
    data = SubElement(layer, "data", encoding=format_value(source.get("encoding") or "csv"))
    if source.get("compression"):
        data.set("compression", format_value(source["compression"]))
    data.text = _take_tile_text(source)
    data.extend([_convert_element("chunk", chunk, editable) for chunk in _take_array(source, "chunks")])


def _take_tile_text(source: JsonObject) -> str | None:
    """Return the "data" of a layer or chunk as base64 or CSV text."""
    data = source.get("data")
    if not data:
        return None
    source["data"] = []
    if not isinstance(data, list):
        return format_value(data)
    text = json.dumps(data, separators=(",", ":"))[1:-1]
    return ",".join(map(format_value, data)) if "." in text else text


def _upgrade_legacy_properties(source: JsonObject) -> None:
    """Convert properties from before Tiled 1.2, which were objects keyed by name, to an array."""
    if isinstance(properties := source["properties"], dict):
        types = _pop_object(source, "propertytypes")
        source["properties"] = [
            {"name": name, "type": types.get(name, "string"), "value": value}
            for name, value in properties.items()
        ]


def _upgrade_legacy_tiles(tileset: JsonObject) -> None:
    """Convert tiles and their properties from before Tiled 1.2, which were keyed by tile id, to an array."""
    if not isinstance(tileset.get("tiles"), dict) and "tileproperties" not in tileset:
        return
    tiles = _pop_object(tileset, "tiles")
    tile_tables = {key: _pop_object(tileset, f"tile{key}") for key in ("properties", "propertytypes")}
    tileset["tiles"] = []
    for tile_id in tiles | tile_tables["properties"]:
        tile = {"id": int(tile_id) if tile_id.isdecimal() else tile_id, **_pop_object(tiles, tile_id)}
        tile |= {
            key: values_by_id[tile_id] for key, values_by_id in tile_tables.items() if tile_id in values_by_id
        }
        tileset["tiles"].append(tile)


def _pop_object(source: JsonObject, key: str) -> JsonObject:
    value = source.pop(key, None) or {}
    if not isinstance(value, dict):
        raise JsonStructureError(f'"{key}" of {_describe_object(source)} is not an object')
    return value
