"""Parsing and validation of the numbers, booleans and colors in Tiled's XML attributes."""

import re
from xml.etree.ElementTree import Element

from game.errors import UserError
from game.maps.art import Tint

# Much larger than any real map, yet within the 32-bit integers that drawing uses.
_MAX_MAGNITUDE = 10_000_000


def describe_element(element: Element) -> str:
    """Return a label that identifies `element` in Tiled, such as 'object "Vega"' or 'object 12'."""
    kind = {"objectgroup": "layer", "imagelayer": "layer"}.get(element.tag, element.tag)
    name = element.get("name")
    return f'{kind} "{name[:80]}"' if name else f"{kind} {element.get('id', '')}".strip()


def read_float(element: Element, key: str, default: float = 0, min_value: float = -_MAX_MAGNITUDE) -> float:
    """Return the attribute `key`, or `default` if absent. Raise `UserError` if invalid or out of range."""
    text = element.get(key)
    try:
        value = default if text is None else float(text)
    except ValueError:
        raise _build_attribute_error(element, key) from None
    if not min_value <= value <= _MAX_MAGNITUDE:
        raise _build_attribute_error(element, key)
    return value


def read_int(element: Element, key: str, default: int = 0, min_value: int = -_MAX_MAGNITUDE) -> int:
    """Return the result of `read_float`, truncated to an integer."""
    return int(read_float(element, key, default, min_value))


def read_gid(element: Element) -> int:
    """Return the global tile ID of `element`, including its flip and rotation bits; 0 if absent."""
    text = element.get("gid", "0")
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) >> 32:
        raise _build_attribute_error(element, "gid")
    return int(text)


def read_bool(element: Element, key: str, default: bool = False) -> bool:
    """Return the attribute `key`, or `default` if absent. Only "0" and "false" are false."""
    text = element.get(key)
    return default if text is None else text.lower() not in ("0", "false")


def parse_color(text: str | None) -> Tint | None:
    """Return the RGBA value of `text` (#rrggbb or #aarrggbb, with the # optional), or None if invalid."""
    match = re.fullmatch(r"#?([0-9a-f]{2})?([0-9a-f]{6})", (text or "").strip().lower())
    if not match:
        return None
    red, green, blue, alpha = bytes.fromhex(match[2] + (match[1] or "ff"))
    return red, green, blue, alpha


def _build_attribute_error(element: Element, key: str) -> UserError:
    text = element.get(key)
    problem_text = (
        f"has no {key}" if text is None else f'has {key}="{text[:40]}", which is not a usable number'
    )
    return UserError(f"The {describe_element(element)} {problem_text}. Correct it in Tiled or a text editor.")
