"""Paint the shipped tilesets: background specks, the star that Tiled shows, and nebulae."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from game.maps.tiled.backdrop import NEBULA_TILE_COUNT, SPECK_TILE_COUNT, STAR_GID, TILE_HEIGHT, TILE_WIDTH

# Indexed by row and column. An image has a third axis: red, green and blue (0 to 255), and alpha (0 to 1).
type Pixels = NDArray[np.float64]

_NEBULA_SIZE = 176
_PURPLE, _INDIGO, _BLUE, _TEAL = (84, 44, 168), (50, 50, 160), (26, 74, 160), (14, 104, 132)
_NEBULA_COLORS = [
    (_PURPLE, _INDIGO),
    (_TEAL, _BLUE),
    (_INDIGO, _BLUE),
    (_PURPLE, (110, 44, 140)),
    (_BLUE, _TEAL),
    (_BLUE, _INDIGO),
]
_SPECK_COLORS = [(200, 214, 255), (235, 238, 255), (255, 230, 200), (170, 195, 255)]


def write_tilesets(directory: Path) -> None:
    """Write space.tsx, nebulae.tsx and their images to `directory`. The random seed is fixed."""
    directory.mkdir(exist_ok=True)
    rng = np.random.RandomState(11)
    speck_tiles = [
        _paint_speck_tile(1 + 5 * index // SPECK_TILE_COUNT, rng) for index in range(SPECK_TILE_COUNT)
    ]
    star_xml = f' <tile id="{STAR_GID - 1}" type="star"/>\n'
    _write_tileset(directory / "space.tsx", [*speck_tiles, _paint_star_tile()], 6, star_xml)
    nebula_tiles = [_paint_nebula_tile(*_NEBULA_COLORS[index], rng) for index in range(NEBULA_TILE_COUNT)]
    _write_tileset(directory / "nebulae.tsx", nebula_tiles, 3)


def _compute_pixel_distances(x: float, y: float) -> Pixels:
    """Return the distance from (`x`, `y`) to the center of each pixel of a tile."""
    rows, columns = np.mgrid[:TILE_HEIGHT, :TILE_WIDTH] + 0.5
    return np.asarray(np.hypot(columns - x, rows - y))


def _paint_speck_tile(speck_count: int, rng: np.random.RandomState) -> Pixels:
    tile = np.zeros((TILE_HEIGHT, TILE_WIDTH, 4))
    for _ in range(speck_count):
        # The middle three quarters of each tile is one column wide, so specks are uniform over the map.
        x, y = TILE_WIDTH * rng.uniform(1 / 8, 7 / 8), rng.uniform(4, TILE_HEIGHT - 4)
        brightness = rng.uniform() ** 2.5
        radius = 1.1 + 0.6 * brightness
        alpha = (0.36 + 0.55 * brightness) * np.exp(-((_compute_pixel_distances(x, y) / radius) ** 2))
        mask = alpha > np.maximum(tile[..., 3], 0.004)
        tile[mask, :3] = _SPECK_COLORS[rng.randint(len(_SPECK_COLORS))]
        tile[mask, 3] = alpha[mask]
    return tile


def _paint_star_tile() -> Pixels:
    distance = _compute_pixel_distances(TILE_WIDTH / 2, TILE_HEIGHT / 2)
    tile = np.full((TILE_HEIGHT, TILE_WIDTH, 4), (255.0, 244, 220, 0))
    tile[..., 3] = np.maximum(np.clip(10 - distance, 0, 1), 0.6 * np.exp(-((distance / 19) ** 2)))
    return tile


def _generate_noise(rng: np.random.RandomState, roughness: float) -> Pixels:
    """Return fractal noise with mean 0 and standard deviation 1. `roughness` is the spectral exponent."""
    axis_frequencies = np.fft.fftfreq(_NEBULA_SIZE, 1 / _NEBULA_SIZE)
    frequency = np.hypot(axis_frequencies[:, None], axis_frequencies)
    weights = (frequency**2 + 9) ** (-roughness / 2) * np.exp(-((frequency / 45) ** 2))
    noise = np.fft.ifft2(np.fft.fft2(rng.normal(size=frequency.shape)) * weights).real
    return np.asarray((noise - noise.mean()) / noise.std())


def _paint_nebula_tile(
    top_color: tuple[int, int, int], bottom_color: tuple[int, int, int], rng: np.random.RandomState
) -> Pixels:
    coordinates = np.linspace(-1, 1, _NEBULA_SIZE)
    fade = np.clip(1 - np.hypot(coordinates[:, None], coordinates) ** 3, 0, 1) ** 2
    density = 1 / (1 + np.exp(0.6 - 1.05 * _generate_noise(rng, 2.0)))
    blend = np.linspace(0, 1, _NEBULA_SIZE)[:, None, None] * np.ones((1, _NEBULA_SIZE, 1))
    colors = np.array(top_color) * (1 - blend) + np.array(bottom_color) * blend
    return np.dstack([colors, 0.32 * fade * density])


def _write_tileset(path: Path, tiles: list[Pixels], column_count: int, extra_xml: str = "") -> None:
    """Write a Tiled tileset to `path`, and its sprite sheet to a PNG file with the same stem."""
    sheet = np.vstack(
        [np.hstack(tiles[start : start + column_count]) for start in range(0, len(tiles), column_count)]
    )
    path.with_suffix(".png").write_bytes(_encode_png((sheet * (1, 1, 1, 255)).round().astype(np.uint8)))
    height, width, _ = tiles[0].shape
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<tileset version="1.8" name="{path.stem}" tilewidth="{width}" tileheight="{height}" '
        f'tilecount="{len(tiles)}" columns="{column_count}">\n'
        f' <image source="{path.stem}.png" width="{sheet.shape[1]}" height="{sheet.shape[0]}"/>\n'
        f"{extra_xml}</tileset>\n",
        encoding="utf-8",
        newline="\n",
    )


def _encode_png(pixels: NDArray[np.uint8]) -> bytes:
    def encode_chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, _ = pixels.shape
    # PNG filter 1 (Sub) stores each pixel minus its left neighbor, which compresses smooth images well.
    differences = np.diff(pixels, axis=1, prepend=np.zeros((height, 1, 4), np.uint8))
    scanlines = b"".join(b"\1" + line.tobytes() for line in differences)
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunk_bodies = header, b"IDAT" + zlib.compress(scanlines, 9), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(encode_chunk, chunk_bodies))
