"""Converts a Tiled map to a `LoadedMap`."""

from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from game import limits
from game.errors import UserError
from game.maps.art import LoadedMap
from game.maps.connectivity import find_unreachable_stars
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.maps.starmap import Starmap, group_terrain_hexes
from game.maps.tiled import attributes
from game.maps.tiled.art_builder import MapArtBuilder
from game.maps.tiled.files import MapFileReader
from game.maps.tiled.layout import fit_to_contents, read_grid
from game.maps.tiled.normalization import NormalizedMap
from game.maps.tiled.pytmx_adapter import parse_map
from game.maps.tiled.regions import SectorLink, TerrainPatch, find_links, find_outlines, find_terrain_patches
from game.maps.tiled.stars import StarMarker, build_stars, find_star_markers
from game.maps.tiled.tilesets import Tilesets
from game.text import format_count, format_list


class MapReadResult(NamedTuple):
    """A loaded map, with the XML sources of its sites, links and terrain for use in editing."""

    loaded_map: LoadedMap
    markers: list[StarMarker]
    links: list[SectorLink]
    patches: list[TerrainPatch]


def read_map_file(path: Path, jump_range: int) -> LoadedMap:
    """Read the Tiled map at `path`, including playability warnings for `jump_range`."""
    file_reader = MapFileReader()
    loaded_map = read_map_tree(file_reader.load_tree(path, "map"), path, file_reader).loaded_map
    return replace(
        loaded_map,
        warnings=(*loaded_map.warnings, *list_playability_warnings(loaded_map.starmap, jump_range)),
    )


def read_map_tree(
    root: Element, path: Path, file_reader: MapFileReader, allow_empty: bool = False
) -> MapReadResult:
    """Read the tree `root` as if it were the file at `path`. `allow_empty` permits a map with no stars."""
    try:
        return _read_map_tree(root, path, file_reader, allow_empty)
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from error


def _read_map_tree(root: Element, path: Path, file_reader: MapFileReader, allow_empty: bool) -> MapReadResult:
    warnings: list[str] = []
    grid = read_grid(root)
    tiled_map, layers = parse_map(NormalizedMap(root, path.parent, file_reader))
    tilesets = Tilesets(tiled_map)
    markers = find_star_markers(layers, tilesets, grid, warnings, allow_empty)
    if attributes.read_bool(root, "infinite"):
        grid = fit_to_contents(grid, layers, markers)
    title = " ".join((tiled_map.properties.get("title") or path.stem).split())[: limits.MAX_NAME_LENGTH]
    sites = build_stars(markers, grid, warnings)
    links = find_links(layers, tilesets, grid)
    patches = find_terrain_patches(layers, tilesets, grid)
    starmap = Starmap(
        title,
        grid,
        tuple(site for site in sites if not site.void),
        tiled_map.properties.get("description") or "",
        tuple(site for site in sites if site.void),
        find_outlines(layers, tilesets),
        tuple(link.endpoints for link in links),
        group_terrain_hexes(
            (patch.terrain, patch.hex_index) for patch in patches if patch.hex_index is not None
        ),
    )
    art = MapArtBuilder(tilesets, grid, file_reader, warnings).build_art(layers, root.get("backgroundcolor"))
    return MapReadResult(LoadedMap(starmap, art, tuple(warnings)), markers, links, patches)


def list_sector_warnings(starmap: Starmap) -> list[str]:
    """Return warnings for ignored outlines, unreachable or dead-end sectors, and an even planet count."""
    sectors = starmap.sectors
    warnings = list(sectors.warnings)
    if unreachable_sectors := find_unreachable_stars(starmap, BY_SECTOR):
        names = format_list(map(starmap.get_hex_name, unreachable_sectors))
        warnings.append(f"No way leads to {names}. Make the sectors touch, or draw a link.")
    dead_end_sectors = [
        sector
        for sector, neighbors in sectors.adjacency.items()
        if len(neighbors) < 2 and sector not in unreachable_sectors
    ]
    if dead_end_sectors:
        names = format_list(map(starmap.get_hex_name, dead_end_sectors))
        warnings.append(f"Each sector should border two others, unlike {names}. Draw a link.")
    if starmap.stars and len(starmap.stars) % 2 == 0:
        warnings.append(f"The rules ask for an odd number of planets, and there are {len(starmap.stars):,}.")
    return warnings


def list_playability_warnings(starmap: Starmap, jump_range: int) -> list[str]:
    """Return warnings about the connectivity and homes of `starmap` when played with `jump_range`."""
    warnings = []
    if jump_range == BY_SECTOR:
        warnings += list_sector_warnings(starmap)
    elif unreachable_stars := find_unreachable_stars(starmap, jump_range):
        warnings.append(
            f"{format_count(len(unreachable_stars), 'star')} cannot be reached "
            f"in jumps of {format_count(jump_range, 'hex', 'hexes')}: "
            f"{format_list(map(starmap.get_hex_name, unreachable_stars))}. "
            "Add stars between, or let the game add stepping stones."
        )
    home_count = sum(star.home > 0 for star in starmap.stars)
    if home_count < 2 and jump_range != BY_HEX:
        warnings.append(
            f"The map marks {'only one home' if home_count else 'no homes'}, so fair ones will be picked. "
            "To choose them, give stars the property home = 1, 2, and so on."
        )
    return warnings
