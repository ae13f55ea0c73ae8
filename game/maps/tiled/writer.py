"""Writes a `Starmap` as a .tmx file."""

import base64
import itertools
import struct
import zlib
from pathlib import Path
from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from msgspec.structs import replace

from game.errors import UserError
from game.files import write_bytes
from game.maps.art import DEFAULT_BACKGROUND
from game.maps.hexes import Grid, HexIndex, Point
from game.maps.starmap import Star, Starmap
from game.maps.tiled import backdrop
from game.resources import MAPS_DIRECTORY


def write_map_file(path: Path, starmap: Starmap, seed: int) -> None:
    """Write `starmap` to `path` with art generated from `seed`, and copy the tilesets next to it."""
    try:
        tileset_directory = _copy_tilesets(path.parent)
    except OSError as error:
        raise UserError(f"{error.filename or path} cannot be written: {error.strerror}.") from error
    root = build_map_tree(starmap, seed, tileset_directory)
    ElementTree.indent(root, " ")
    write_bytes(path, serialize_xml_tree(root))


def serialize_xml_tree(root: Element) -> bytes:
    """Return the tree at `root` as UTF-8 XML with a declaration and a final newline."""
    data: bytes = ElementTree.tostring(root, "UTF-8", xml_declaration=True)
    return data + b"\n"


def _copy_tilesets(parent_directory: Path) -> str:
    """Copy the game's tilesets to a subdirectory of `parent_directory`, and return its name.

    Use the first candidate directory in which no file would be overwritten.
    """
    tileset_files = {
        name: (MAPS_DIRECTORY / backdrop.TILESET_DIRECTORY / name).read_bytes()
        for name in (stem + suffix for stem in backdrop.TILESET_FIRST_GIDS for suffix in (".tsx", ".png"))
    }

    def is_usable_directory(directory: Path) -> bool:
        if not directory.is_dir():
            return not directory.exists()
        existing_files = (directory / name for name in tileset_files if (directory / name).exists())
        return all(
            file.is_file() and file.read_bytes() == tileset_files[file.name] for file in existing_files
        )

    directory_names = itertools.chain(
        [backdrop.TILESET_DIRECTORY],
        (f"{backdrop.TILESET_DIRECTORY}-{suffix_number}" for suffix_number in itertools.count(2)),
    )
    directory = next(
        parent_directory / name for name in directory_names if is_usable_directory(parent_directory / name)
    )
    directory.mkdir(exist_ok=True)
    for name, data in tileset_files.items():
        if not (directory / name).exists():
            (directory / name).write_bytes(data)
    return directory.name


def build_map_tree(
    starmap: Starmap, seed: int, tileset_directory: str = backdrop.TILESET_DIRECTORY
) -> Element:
    """Return the XML tree of `starmap`, with art from `seed` and tilesets in `tileset_directory`."""
    # A finite map starts at (0, 0). Translating by an odd number of hexes inverts the stagger.
    source_grid = starmap.grid
    grid = replace(
        source_grid,
        first_col=0,
        first_row=0,
        even=bool(
            source_grid.get_stagger(
                source_grid.first_col if source_grid.axis == "x" else source_grid.first_row
            )
        ),
    )
    rng = Random(seed)
    nebulae = backdrop.generate_nebulae(grid, rng)
    terrain_hex_count = sum(len(hex_indexes) for _, hex_indexes in starmap.painted)
    object_count = len(nebulae) + len(starmap.sites) + len(starmap.links) + terrain_hex_count
    root = _create_element(
        None,
        "map",
        version="1.8",
        orientation="hexagonal",
        renderorder="right-down",
        width=grid.columns,
        height=grid.rows,
        tilewidth=grid.tile_width,
        tileheight=grid.tile_height,
        infinite=0,
        hexsidelength=grid.side,
        staggeraxis=grid.axis,
        staggerindex="even" if grid.even else "odd",
        backgroundcolor="#" + bytes(DEFAULT_BACKGROUND).hex(),
        nextlayerid=4,
        nextobjectid=object_count + 1,
    )
    _add_properties(root, {"title": starmap.name or None, "description": starmap.description or None})
    for name, first_gid in backdrop.TILESET_FIRST_GIDS.items():
        _create_element(root, "tileset", firstgid=first_gid, source=f"{tileset_directory}/{name}.tsx")
    object_ids = itertools.count(1)

    # Locked, so that a click in Tiled selects a star and not the nebula behind it.
    nebula_layer = _create_element(root, "objectgroup", id=1, name="Nebulae", locked=1)
    for gid, left, bottom, size in nebulae:
        _create_element(
            nebula_layer, "object", id=next(object_ids), gid=gid, x=left, y=bottom, width=size, height=size
        )

    speck_gids = backdrop.generate_speck_gids(grid, rng)
    speck_layer = _create_element(root, "layer", id=2, name="Specks", width=grid.columns, height=grid.rows)
    compressed_gids = zlib.compress(struct.pack(f"<{len(speck_gids)}I", *speck_gids))
    data_element = _create_element(speck_layer, "data", encoding="base64", compression="zlib")
    data_element.text = base64.b64encode(compressed_gids).decode()

    star_layer = _create_element(root, "objectgroup", id=3, name="Stars")
    width, height = grid.hex_size
    for hex_index, star in starmap.sites.items():
        x, y = grid.get_center(hex_index)
        if star.void:
            element = _create_element(
                star_layer,
                "object",
                id=next(object_ids),
                name=star.name,
                type="void",
                x=f"{x:.10g}",
                y=f"{y:.10g}",
            )
        else:
            element = _create_element(
                star_layer, "object", id=next(object_ids), name=star.name, type="star", gid=backdrop.STAR_GID
            )
            bounds = {"x": x - width / 2, "y": y + height / 2, "width": width, "height": height}
            element.attrib.update({key: f"{value:.10g}" for key, value in bounds.items()})
        _add_properties(element, get_star_properties(star))
        if star.void:
            SubElement(element, "point")
    for endpoints in starmap.links:
        centers = (grid.get_center(source_grid.get_hex_index(*cell)) for cell in endpoints)
        star_layer.append(build_link_object(next(object_ids), *centers))
    for terrain, hex_indexes in starmap.painted:
        star_layer.extend(
            [build_terrain_object(next(object_ids), terrain, grid, hex_index) for hex_index in hex_indexes]
        )
    return root


def get_star_properties(star: Star) -> dict[str, str | int | None]:
    """Return the Tiled properties of `star` by name, with None for each that is unset."""
    properties: dict[str, str | int] = {"home": star.home, "colour": star.colour, "planet": star.planet}
    properties |= {"terrain": star.terrain, "empire": star.empire}
    return {key: value or None for key, value in properties.items()} | {"yield": star.fixed_yield}


def build_link_object(object_id: int, start: Point, end: Point) -> Element:
    """Return a polyline object of class "link" from `start` to `end`, in pixels."""
    element = _create_element(
        None, "object", id=object_id, type="link", x=f"{start[0]:.10g}", y=f"{start[1]:.10g}"
    )
    _create_element(element, "polyline", points=f"0,0 {end[0] - start[0]:.10g},{end[1] - start[1]:.10g}")
    return element


def build_terrain_object(object_id: int, terrain: str, grid: Grid, hex_index: HexIndex) -> Element:
    """Return an ellipse object of class `terrain` that covers `hex_index`."""
    x, y = grid.get_center(hex_index)
    width, height = grid.hex_size
    corner = {"x": f"{x - width / 2:.10g}", "y": f"{y - height / 2:.10g}"}
    element = _create_element(
        None, "object", id=object_id, type=terrain, **corner, width=width, height=height
    )
    SubElement(element, "ellipse")
    return element


def _create_element(parent: Element | None, tag: str, **attributes: object) -> Element:
    texts = {key: str(value) for key, value in attributes.items()}
    return Element(tag, texts) if parent is None else SubElement(parent, tag, texts)


def _add_properties(parent: Element, properties: dict[str, str | int | None]) -> None:
    if set_properties := {name: value for name, value in properties.items() if value is not None}:
        group = SubElement(parent, "properties")
        for name, value in set_properties.items():
            type_attribute = {"type": "int"} if isinstance(value, int) else {}
            _create_element(group, "property", name=name, **type_attribute, value=value)
