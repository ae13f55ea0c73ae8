"""Serializes an edited tree from `json_reader`. Keys that were not edited keep their values and order."""

import json
import re
from xml.etree.ElementTree import Element

from game.maps.tiled.json_reader import (
    CHILD_ARRAYS,
    CHILD_OBJECTS,
    LAYER_TAGS,
    OUTLINE_TAGS,
    SHAPE_TAGS,
    SOURCE_ATTRIBUTE,
    JsonObject,
    format_value,
)

_NUMERIC_ATTRIBUTES = frozenset({"id", "x", "y", "width", "height", "nextlayerid", "nextobjectid"})
# Keys that Tiled's JSON schema requires and its XML omits. Without them a new layer would be hidden.
_NEW_ELEMENT_DEFAULTS: dict[str, JsonObject] = {
    "objectgroup": {
        "type": "objectgroup",
        "draworder": "topdown",
        "opacity": 1,
        "visible": True,
        "x": 0,
        "y": 0,
    },
    "object": {"name": "", "width": 0, "height": 0, "rotation": 0, "visible": True},
    "property": {"type": "string"},
}
# A JSON string cannot contain a raw newline, so this matches only arrays.
_INTEGER_ARRAY = re.compile(r"\[\n[\s0-9,]+\]")


def serialize_json_tree(root: Element) -> bytes:
    """Return the tree at `root` as UTF-8 JSON, with each integer array on one line."""
    text = json.dumps(_build_object(root), ensure_ascii=False, indent=1)
    text = _INTEGER_ARRAY.sub(lambda match: "".join(match[0].split()), text)
    return f"{text}\n".encode(errors="backslashreplace")


def _build_object(element: Element) -> JsonObject:
    source_text = element.get(SOURCE_ATTRIBUTE)
    json_object: JsonObject = (
        json.loads(source_text) if source_text else dict(_NEW_ELEMENT_DEFAULTS[element.tag])
    )
    for key, text in element.items():
        if key != SOURCE_ATTRIBUTE and (key not in json_object or format_value(json_object[key]) != text):
            is_numeric = key in _NUMERIC_ATTRIBUTES or (key == "value" and element.get("type") == "int")
            json_object[key] = _parse_number(text) if is_numeric else text
    _set_array(json_object, "properties", element.findall("properties/property"))
    for key, tag in CHILD_ARRAYS.get(element.tag, {}).items():
        tags = [tag] if tag else LAYER_TAGS.values()
        _set_array(json_object, key, [child for child in element if child.tag in tags])
    for child in element:
        if child.tag in CHILD_OBJECTS.get(element.tag, ()):
            json_object[child.tag] = _build_object(child)
        elif child.tag == "image":
            json_object["image"] = child.get("source")
        elif child.tag == "data":
            _set_tile_data(json_object, child, child.get("encoding"))
        elif child.tag in SHAPE_TAGS and not source_text:
            json_object[child.tag] = True
        elif child.tag in OUTLINE_TAGS and not source_text:
            points = (point.split(",") for point in child.attrib["points"].split())
            json_object[child.tag] = [{"x": _parse_number(x), "y": _parse_number(y)} for x, y in points]
    return json_object


def _parse_number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() else value


def _set_array(json_object: JsonObject, key: str, children: list[Element]) -> None:
    if children:
        json_object[key] = [_build_object(child) for child in children]


def _set_tile_data(json_object: JsonObject, block: Element, encoding: str | None) -> None:
    """Copy the tiles of `block`, a <data> or <chunk> element, to the layer or chunk `json_object`."""
    if block.text:
        json_object["data"] = (
            block.text if encoding == "base64" else [*map(int, re.findall("[0-9]+", block.text))]
        )
    if chunks := block.findall("chunk"):
        _set_array(json_object, "chunks", chunks)
        for chunk_object, chunk in zip(json_object["chunks"], chunks, strict=True):
            _set_tile_data(chunk_object, chunk, encoding)
