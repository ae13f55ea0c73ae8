"""Tile layer data in all of Tiled's encodings. pytmx supports only some, and has no size limit."""

import base64
import zlib
from collections.abc import Collection
from compression import zstd
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from game.errors import UserError
from game.maps.tiled import attributes
from game.maps.tiled.files import MapFileReader


class Cells(NamedTuple):
    """The painted cells of a layer as parallel arrays, and their distinct gids in ascending order."""

    cols: NDArray[np.int32]
    rows: NDArray[np.int32]
    gids: NDArray[np.uint32]
    unique_gids: list[int]


def _list_data_blocks(layer: Element) -> list[tuple[Element, Element]]:
    """Return, for each block of tiles, the element with its bounds and the element with its data."""
    data = next(layer.iterfind("data"), Element("data"))
    # An infinite map is stored in chunks, of which an empty layer has none.
    chunks = [(chunk, chunk) for chunk in data.findall("chunk")]
    if chunks:
        return chunks
    return [(layer, data)] if len(data) or (data.text or "").strip() else []


def read_cells(layer: Element, columns: int, rows: int, file_reader: MapFileReader) -> Cells:
    """Decode the painted cells of `layer`. `columns` and `rows` apply if it has no size of its own."""
    data = next(layer.iterfind("data"), Element("data"))
    block_arrays = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint32))]
    for bounds_element, block in _list_data_blocks(layer):
        width = attributes.read_int(bounds_element, "width", columns, 1)
        height = attributes.read_int(bounds_element, "height", rows, 1)
        file_reader.reserve_bytes(4 * width * height, f"The {attributes.describe_element(layer)}")
        try:
            gids = _decode_gids(block, data.get("encoding"), data.get("compression"), width * height)
        except (ValueError, OverflowError, zlib.error) as error:
            raise UserError(
                f"The tile data of {attributes.describe_element(layer)} is broken ({str(error)[:80]}). "
                "Restore a backup, or delete the layer in a text editor and paint it again."
            ) from error
        painted_indexes = np.flatnonzero(gids).astype(np.int32)
        cell_rows, cell_cols = np.divmod(painted_indexes, width)
        left, top = attributes.read_int(bounds_element, "x"), attributes.read_int(bounds_element, "y")
        block_arrays.append((cell_cols + left, cell_rows + top, gids[painted_indexes]))
    cell_cols, cell_rows, gids = (np.concatenate(arrays) for arrays in zip(*block_arrays, strict=True))
    return Cells(cell_cols, cell_rows, gids, np.unique(gids).tolist())


def erase_cells(layer: Element, columns: int, rows: int, cells: Collection[tuple[int, int]]) -> None:
    """Clear `cells` in `layer`, preserving its encoding. `read_cells` must have validated the layer."""
    data = next(layer.iterfind("data"))
    encoding, compression = data.get("encoding"), data.get("compression")
    for bounds_element, block in _list_data_blocks(layer):
        width = attributes.read_int(bounds_element, "width", columns)
        height = attributes.read_int(bounds_element, "height", rows)
        left, top = attributes.read_int(bounds_element, "x"), attributes.read_int(bounds_element, "y")
        block_positions = [
            (row - top, col - left)
            for col, row in cells
            if 0 <= col - left < width and 0 <= row - top < height
        ]
        if not block_positions:
            continue
        gids = _decode_gids(block, encoding, compression, width * height).reshape(height, width)
        gids[*zip(*block_positions, strict=True)] = 0
        if encoding == "base64":
            block.text = base64.b64encode(_compress_data(gids.astype("<u4").tobytes(), compression)).decode()
        elif encoding == "csv":
            block.text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"
        else:
            tiles = block.findall("tile")
            for row, col in block_positions:
                tiles[row * width + col].attrib.pop("gid", None)


def _compress_data(data: bytes, compression: str | None) -> bytes:
    if compression == "zstd":
        return zstd.compress(data)
    if not compression:
        return data
    # Adding 16 to the window size selects the gzip header.
    return zlib.compress(data, wbits=zlib.MAX_WBITS + (16 if compression == "gzip" else 0))


def _decode_gids(
    block: Element, encoding: str | None, compression: str | None, cell_count: int
) -> NDArray[np.uint32]:
    text = (block.text or "").strip()
    if encoding == "base64":
        gids = np.frombuffer(_decompress_data(base64.b64decode(text), compression, 4 * cell_count + 4), "<u4")
    elif encoding == "csv":
        gids = np.array(
            [int(cell) for cell in text.rstrip(",").split(",", cell_count + 1)[: cell_count + 1]], np.int64
        )
    elif encoding is None:
        gids = np.array([attributes.read_gid(tile) for tile in block.iterfind("tile")], np.int64)
    else:
        raise ValueError(f"unknown encoding {encoding}")
    if len(gids) != cell_count:
        raise ValueError(
            f"it holds too {'few' if len(gids) < cell_count else 'many'} tiles for {cell_count:,} hexes"
        )
    if gids.min() < 0 or gids.max() > 0xFFFFFFFF:
        raise ValueError("a tile number is out of range")
    return gids.astype(np.uint32)


def _decompress_data(data: bytes, compression: str | None, max_length: int) -> bytes:
    if not compression:
        return data
    if compression in ("zlib", "gzip"):
        # Adding 32 to the window size accepts either header.
        return zlib.decompressobj(zlib.MAX_WBITS + 32).decompress(data, max_length)
    if compression == "zstd":
        try:
            return zstd.ZstdDecompressor().decompress(data, max_length)
        except zstd.ZstdError as error:
            raise ValueError(error) from error
    raise ValueError(f"unknown compression {compression}")
