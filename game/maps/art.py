"""A map's art as plain data. Campaign files store it, so every new field needs a default.

Lengths are Tiled pixels and angles are degrees clockwise.
"""

from msgspec import Struct, field

from game.maps.starmap import EMPTY_STARMAP, Starmap

Color = tuple[int, int, int]
# Red, green, blue and alpha multipliers for a layer's pixels; alpha is the layer's opacity.
Tint = tuple[int, int, int, int]

DEFAULT_BACKGROUND: Color = (7, 9, 18)
UNTINTED: Tint = (255, 255, 255, 255)


class Image(Struct, frozen=True, omit_defaults=True):
    """The bytes of an image file, and the color key that is drawn as transparent."""

    file: bytes
    transparent: Color | None = None


class Tile(Struct, frozen=True, omit_defaults=True):
    """The `crop` of an image (the whole image if None), flipped and then rotated about its center."""

    image: int
    crop: tuple[int, int, int, int] | None = None
    flip_x: bool = False
    flip_y: bool = False
    rotation: int = field(default=0, name="turn")


class TileObject(Struct, frozen=True, omit_defaults=True):
    """A tile scaled to `size` (unscaled if None) and rotated about its top-left corner at (`x`, `y`)."""

    tile: Tile
    x: float
    y: float
    size: tuple[float, float] | None = None
    rotation: float = 0.0
    # From 0 to 1; multiplies the alpha of the layer's tint.
    opacity: float = 1.0


class HexLayer(Struct, frozen=True, omit_defaults=True, tag="hexes"):
    """A tile layer. Each stamp is positioned relative to the bottom-left corner of a hex's bounding box.

    `cells` is a zlib-compressed array of one little-endian uint32 per hex index: 0 for an empty hex,
    otherwise a one-based index into `stamps`.
    """

    stamps: tuple[TileObject, ...]
    cells: bytes
    tint: Tint = UNTINTED


class TileObjectLayer(Struct, frozen=True, omit_defaults=True, tag="stamps"):
    """Tile objects in drawing order, or the single image of an image layer, which may repeat."""

    stamps: tuple[TileObject, ...]
    tint: Tint = UNTINTED
    repeat_x: bool = False
    repeat_y: bool = False


class MapArt(Struct, frozen=True, omit_defaults=True):
    """A map's images, and its layers ordered from bottom to top."""

    images: tuple[Image, ...] = ()
    layers: tuple[HexLayer | TileObjectLayer, ...] = ()
    background: Color = DEFAULT_BACKGROUND


class LoadedMap(Struct, frozen=True):
    """A starmap with its art and the warnings from loading it."""

    starmap: Starmap
    art: MapArt
    warnings: tuple[str, ...] = ()


EMPTY_MAP = LoadedMap(EMPTY_STARMAP, MapArt())
