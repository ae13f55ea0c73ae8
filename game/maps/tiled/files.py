"""Reading a map file and the files that it references, within the total size limit."""

import json
import re
import struct
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser
from xml.parsers import expat

from game import limits
from game.errors import UserError, require
from game.maps.tiled.formats import is_json
from game.maps.tiled.json_reader import JsonStructureError, parse_json_tree

_IMAGE_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM|RIFF....WEBP|II\*\0|MM\0\*|qoif|.{0,999}?<svg", re.S
)
_MAX_IMAGE_SIDE = 8192
_SUFFIXES = {"map": ".tmx or .tmj", "tileset": ".tsx or .tsj", "template": ".tx or .tj"}
_RESTORE_ADVICE = "Restore a backup, or save it again from Tiled."


class MapFileReader:
    """Reads the files of one map, enforcing `limits.MAX_FILE_BYTES` on their total unpacked size."""

    def __init__(self) -> None:
        self._remaining_bytes = limits.MAX_FILE_BYTES

    def reserve_bytes(self, byte_count: int, source_label: str) -> None:
        """Count `byte_count` toward the limit before reading or unpacking. Errors name `source_label`."""
        self._remaining_bytes -= byte_count
        require(
            self._remaining_bytes >= 0,
            f"{source_label} takes the map past the limit of {limits.MAX_FILE_BYTES >> 20} MB, unpacked. "
            "Use fewer layers or smaller pictures.",
        )

    def _read_file(self, path: Path) -> bytes | None:
        try:
            if not path.is_file():
                return None
            self.reserve_bytes(path.stat().st_size, path.name)
            return path.read_bytes()
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error

    def load_tree(self, path: Path, kind: str, data: bytes | None = None, editable: bool = False) -> Element:
        """Return the root element of a map, tileset or template in XML or JSON.

        `data` is the file's content, if already read. An `editable` tree keeps all that saving needs.
        """
        data = self._read_file(path) if data is None else data
        if data is None:
            advice = (
                "Check the name." if kind == "map" else "Put it back, or open the map in Tiled and locate it."
            )
            raise UserError(f"There is no {kind} file at {path}. {advice}")
        label = f"The {kind} {path.name}"
        require(data.strip(), f"{label} is empty. {_RESTORE_ADVICE}")
        if is_json(data):
            root = _parse_json(data, kind, label, editable)
            content_label = f"a Tiled {root.tag}" if root.tag in _SUFFIXES else "other JSON data"
        else:
            root = _parse_xml(data, label, editable)
            content_label = f"a <{root.tag}>"
        require(
            root.tag == kind,
            f"{path.name} holds {content_label}, not a Tiled {kind}. Choose a {_SUFFIXES[kind]} file.",
        )
        return root

    def read_image(self, path: Path, warnings: list[str]) -> bytes | None:
        """Return the bytes of the image at `path`. Art is optional, so if unusable, warn and return None."""
        data = self._read_file(path)
        if data is None:
            problem_text = f"is missing from {path.parent}. Put it back, or locate it in Tiled"
        elif not _IMAGE_SIGNATURE.match(data):
            problem_text = "is not in a known format. Save it as PNG"
        elif data[12:16] == b"IHDR" and max(struct.unpack(">II", data[16:24].ljust(8))) > _MAX_IMAGE_SIDE:
            problem_text = (
                f"is over {_MAX_IMAGE_SIDE:,} pixels a side. Shrink it and stretch it as a tile object"
            )
        else:
            return data
        warnings.append(f"The picture {path.name} {problem_text}; until then it is not drawn.")
        return None


def _parse_xml(data: bytes, label: str, keep_comments: bool) -> Element:
    try:
        return ElementTree.fromstring(data, XMLParser(target=TreeBuilder(insert_comments=keep_comments)))
    except ElementTree.ParseError as error:
        line, column = error.position
        raise _build_syntax_error(label, line, column + 1, expat.ErrorString(error.code)) from error
    except (LookupError, ValueError) as error:
        raise UserError(f"{label} names an unusable encoding. Save it again from Tiled.") from error


def _parse_json(data: bytes, kind: str, label: str, editable: bool) -> Element:
    try:
        return parse_json_tree(data, kind, editable)
    except json.JSONDecodeError as error:
        raise _build_syntax_error(label, error.lineno, error.colno, error.msg.removesuffix(" at")) from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{label} is not valid {error.encoding} at line {line}. Save it as UTF-8.") from error
    except JsonStructureError as error:
        raise UserError(f"{label} is broken: {error}. {_RESTORE_ADVICE}") from error
    except ValueError as error:
        raise UserError(f"{label} is broken: a number has too many digits. {_RESTORE_ADVICE}") from error
    except RecursionError as error:
        raise UserError(f"{label} is nested too deeply. {_RESTORE_ADVICE}") from error


def _build_syntax_error(label: str, line: int, column: int, cause: str) -> UserError:
    return UserError(f"{label} is broken at line {line}, column {column} ({cause}). {_RESTORE_ADVICE}")


def resolve_source_path(directory: Path, source: str) -> Path:
    """Return the path of the attribute value `source` relative to `directory`, accepting backslashes."""
    return directory / source.replace("\\", "/")
