"""A map being edited. Each edit returns a new revision, so undo restores the previous object."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game import limits
from game.errors import require
from game.files import read_bytes, write_bytes
from game.maps import loader, traveller
from game.maps.art import MapArt
from game.maps.connectivity import add_stepping_stones
from game.maps.generator import build_loaded_map
from game.maps.hexes import HexIndex
from game.maps.homes import select_homes
from game.maps.names import generate_unused_names
from game.maps.sectors import NO_SECTOR
from game.maps.shipped import SHIPPED_MAP_KEYS
from game.maps.starmap import Star, Starmap, group_terrain_hexes
from game.maps.tiled import write_map
from game.maps.tiled.files import MapFileReader
from game.maps.tiled.formats import get_map_suffixes, validate_map_suffix
from game.maps.tiled.reader import read_map_tree
from game.maps.tiled.updater import build_updated_file
from game.resources import MAPS_DIRECTORY
from game.text import normalize_name


class MapDocument(Struct, eq=False):
    """The art and file state that all revisions of one map share."""

    art: MapArt
    seed: int = 0
    warnings: tuple[str, ...] = ()
    # The Tiled file that the map was opened from, if any, and its content at that time.
    source_path: Path | None = None
    source_bytes: bytes = b""
    # The file's path, content and starmap as of the last open or save.
    path: Path | None = None
    saved_bytes: bytes = b""
    saved_starmap: Starmap | None = None

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The file suffixes valid for saving. A map keeps the format of its source; a new map is XML."""
        return get_map_suffixes(self.source_bytes)

    @property
    def save_path(self) -> Path | None:
        """`path`, unless its suffix does not match the format."""
        return self.path if self.path and self.path.suffix.lower() in self.suffixes else None


class MapRevision(Struct, frozen=True):
    """One immutable version of a map in the editor. An invalid edit raises `UserError`."""

    document: MapDocument
    starmap: Starmap
    # Maps the current hex of each site that came from the source file to its hex in that file.
    original_hexes: Mapping[HexIndex, HexIndex] = {}

    @classmethod
    def from_starmap(cls, starmap: Starmap, seed: int, warnings: tuple[str, ...] = ()) -> MapRevision:
        """Return the first revision of a new document for `starmap`, with art generated from `seed`."""
        backdrop_art = build_loaded_map(Starmap("", starmap.grid, ()), seed).art
        return cls(MapDocument(backdrop_art, seed, warnings), starmap)

    @classmethod
    def from_file(cls, path: Path, encoding: str | None = None) -> MapRevision:
        """Open the map at `path`. A Traveller sector or an installed map opens as a new, unsaved document."""
        if loader.is_sector_file(path):
            starmap, warnings = traveller.read_sector(path, encoding)
            return cls.from_starmap(starmap, loader.DEFAULT_ART_SEED, tuple(warnings))
        file_reader = MapFileReader()
        data = read_bytes(path)
        path = path.absolute()
        root = file_reader.load_tree(path, "map", data)
        loaded_map = read_map_tree(root, path, file_reader, allow_empty=True).loaded_map
        if path.resolve().parent == MAPS_DIRECTORY.resolve() and path.stem in SHIPPED_MAP_KEYS:
            return cls.from_starmap(loaded_map.starmap, loader.DEFAULT_ART_SEED)
        document = MapDocument(
            loaded_map.art, 0, loaded_map.warnings, path, data, path, data, loaded_map.starmap
        )
        return cls(
            document, loaded_map.starmap, {hex_index: hex_index for hex_index in loaded_map.starmap.sites}
        )

    @property
    def is_saved(self) -> bool:
        """Whether the starmap equals the one that was last opened or saved."""
        return self.starmap == self.document.saved_starmap

    def save_map(self, path: Path) -> None:
        """Save to `path`. Overwrite only the document's own file, and only if no other program changed it."""
        document = self.document
        path = path.absolute()
        validate_map_suffix(path, document.suffixes)
        if path.exists():
            is_document_file = document.path and document.path.exists() and path.samefile(document.path)
            require(is_document_file, f"{path.name} exists, and is not written over. Choose another name.")
            require(
                read_bytes(path) == document.saved_bytes,
                f"{path.name} has been changed by another program since it was opened here. "
                "Use Save as to keep both, or open it again.",
            )
        if document.source_path:
            data = build_updated_file(
                document.source_bytes, document.source_path, self.starmap, self.original_hexes, path
            )
            write_bytes(path, data)
        else:
            write_map(path, self.starmap, document.seed)
        document.saved_bytes = read_bytes(path)
        document.path = path
        document.saved_starmap = self.starmap

    def _replace_sites(self, sites: Mapping[HexIndex, Star], **changes: Any) -> MapRevision:
        stars = tuple(site for site in sites.values() if not site.void)
        voids = tuple(site for site in sites.values() if site.void)
        return replace(self, starmap=replace(self.starmap, stars=stars, voids=voids), **changes)

    def _update_sites(self, changes: Mapping[HexIndex, Mapping[str, Any]]) -> MapRevision:
        """Apply `changes`, which maps each hex to new values keyed by `Star` field name."""
        sites = self.starmap.sites
        return self._replace_sites(
            sites | {hex_index: replace(sites[hex_index], **fields) for hex_index, fields in changes.items()}
        )

    def _update_link_endpoints(self, start: HexIndex, end: HexIndex | None) -> MapRevision:
        """Move the link endpoints at `start` to `end`, or remove their links if `end` is None."""
        grid = self.starmap.grid
        old_cell = grid.get_cell(start)
        new_cell = None if end is None else grid.get_cell(end)
        links = (
            (
                new_cell if first_cell == old_cell and new_cell else first_cell,
                new_cell if second_cell == old_cell and new_cell else second_cell,
            )
            for first_cell, second_cell in self.starmap.links
            if new_cell or old_cell not in (first_cell, second_cell)
        )
        return replace(self, starmap=replace(self.starmap, links=tuple(links)))

    def _require_empty_hex(self, hex_index: HexIndex) -> None:
        require(
            hex_index not in self.starmap.sites, f"{self.starmap.get_hex_name(hex_index)} is in that hex."
        )

    def add_site(self, hex_index: HexIndex, planet: str = "", void: bool = False) -> MapRevision:
        """Add a star of class `planet`, or a void, with a generated name at the empty `hex_index`."""
        self._require_empty_hex(hex_index)
        sites = self.starmap.sites
        require(len(sites) < limits.MAX_STARS, f"The limit is {limits.MAX_STARS:,} stars.")
        taken_names = {site.name.casefold() for site in sites.values()}
        void_names = (name for suffix in count(1) if (name := f"Void {suffix}").casefold() not in taken_names)
        name = next(void_names if void else generate_unused_names(taken_names, self.document.seed))
        new_site = Star(name, *self.starmap.grid.get_cell(hex_index), planet=planet, void=void)
        return self._replace_sites(sites | {hex_index: new_site})

    def remove_site(self, hex_index: HexIndex) -> MapRevision:
        """Remove the site at `hex_index` and the links that end there."""
        sites = dict(self.starmap.sites)
        original_hexes = dict(self.original_hexes)
        del sites[hex_index]
        original_hexes.pop(hex_index, None)
        return self._replace_sites(sites, original_hexes=original_hexes)._update_link_endpoints(
            hex_index, None
        )

    def move_site(self, start: HexIndex, end: HexIndex) -> MapRevision:
        """Move the site at `start` and its link endpoints to the empty hex `end`."""
        self._require_empty_hex(end)
        col, row = self.starmap.grid.get_cell(end)
        original_hexes = {
            end if site_hex == start else site_hex: original_hex
            for site_hex, original_hex in self.original_hexes.items()
        }
        revision = self._update_sites({start: {"col": col, "row": row}})
        return replace(revision, original_hexes=original_hexes)._update_link_endpoints(start, end)

    def set_star_field(self, hex_index: HexIndex, field: str, value: str | int) -> MapRevision:
        """Set `field` ("colour", "planet", "terrain" or "empire") of the site at `hex_index` to `value`."""
        return self._update_sites({hex_index: {field: value}})

    def set_planet_class(self, hex_index: HexIndex, planet: str) -> MapRevision:
        """Set the class of the site at `hex_index` to `planet`. An empty `planet` makes it a void.

        A change between star and void replaces the site, because they are different kinds of Tiled object.
        """
        site = self.starmap.sites[hex_index]
        if site.void == (not planet):
            return self.set_star_field(hex_index, "planet", planet)
        revision = self.remove_site(hex_index).add_site(hex_index, planet, void=not planet)
        return replace(revision, starmap=replace(revision.starmap, links=self.starmap.links))

    def toggle_link(self, start: HexIndex, end: HexIndex) -> MapRevision:
        """Add or remove the link between the sector `start` and the sector that contains the hex `end`."""
        sectors, grid = self.starmap.sectors, self.starmap.grid
        sector_pair = {start, sectors.sector_by_hex[end]}
        require(len(sector_pair - {NO_SECTOR}) == 2, "A link joins two sectors.")
        links = tuple(
            link
            for link in self.starmap.links
            if {sectors.get_sector_at(*cell) for cell in link} != sector_pair
        )
        if links == self.starmap.links:
            require(
                sectors.sector_by_hex[end] not in sectors.adjacency[start],
                "Those sectors share an edge already.",
            )
            links = (*links, (grid.get_cell(start), grid.get_cell(sectors.sector_by_hex[end])))
        return replace(self, starmap=replace(self.starmap, links=links))

    def toggle_dust(self, hex_index: HexIndex) -> MapRevision:
        """Add or remove the dust cloud at `hex_index`."""
        patches = self.starmap.terrain_patches ^ {("cloud", hex_index)}
        return replace(self, starmap=replace(self.starmap, painted=group_terrain_hexes(patches)))

    def rename_site(self, hex_index: HexIndex, text: str) -> MapRevision:
        """Rename the site at `hex_index` to `text`, which must be unique ignoring case."""
        name = normalize_name(text, "star")
        other_names = (
            star.name.casefold() for site_hex, star in self.starmap.sites.items() if site_hex != hex_index
        )
        require(name.casefold() not in other_names, f"Another star is named {name}.")
        return self._update_sites({hex_index: {"name": name}})

    def set_title(self, text: str) -> MapRevision:
        """Set the map's name to `text`, normalized."""
        return replace(self, starmap=replace(self.starmap, name=normalize_name(text, "map")))

    def set_yield(self, hex_index: HexIndex, fixed_yield: int | None) -> MapRevision:
        """Set the fixed yield of the star at `hex_index`, or clear it if `fixed_yield` is None."""
        require(0 <= (fixed_yield or 0) <= limits.MAX_YIELD, f"A yield is at most {limits.MAX_YIELD:,}.")
        return self._update_sites({hex_index: {"fixed_yield": fixed_yield}})

    @property
    def homes(self) -> list[HexIndex]:
        """The hexes of the home stars, ordered by home number."""
        systems = self.starmap.systems
        home_hexes = (hex_index for hex_index, star in systems.items() if star.home)
        return sorted(home_hexes, key=lambda hex_index: systems[hex_index].home)

    def set_homes(self, homes: list[HexIndex]) -> MapRevision:
        """Replace all homes with `homes`, numbered from 1."""
        require(
            len(homes) <= max(limits.MAX_EMPIRES, len(self.homes)),
            f"The limit is {limits.MAX_EMPIRES} homes.",
        )
        home_numbers = dict.fromkeys(self.homes, 0)
        home_numbers |= {hex_index: home_number for home_number, hex_index in enumerate(homes, 1)}
        return self._update_sites(
            {hex_index: {"home": home_number} for hex_index, home_number in home_numbers.items()}
        )

    def move_home(self, start: HexIndex, end: HexIndex) -> MapRevision:
        """Move the home at `start` to the star at `end`. If that is also a home, swap their numbers."""
        require(end in self.starmap.systems, "A home must be a star.")
        return self.set_homes([{start: end, end: start}.get(home, home) for home in self.homes])

    def assign_fair_homes(self, player_count: int, jump_range: int) -> MapRevision:
        """Replace all homes with the fairest `player_count` homes for `jump_range`."""
        return self.set_homes(select_homes(self.set_homes([]).starmap, jump_range, player_count))

    def add_stepping_stones(self, jump_range: int) -> MapRevision:
        """Add stars until every star is reachable with `jump_range`."""
        return replace(self, starmap=add_stepping_stones(self.starmap, jump_range))
