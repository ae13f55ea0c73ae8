"""A map's game data: its grid, stars, sectors and terrain, without its art."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from msgspec import Struct

from game.maps.hexes import Grid, HexIndex, Point
from game.maps.lanes import BY_HEX, BY_SECTOR, Lanes
lazy from game.maps.sectors import Sectors


class Star(Struct, frozen=True, omit_defaults=True):
    """A star or a void at a cell. `home` is its one-based home number, or 0 if it is not a home."""

    name: str
    col: int
    row: int
    home: int = 0
    fixed_yield: int | None = None
    colour: str = ""
    # For sector games only: the planet class, the terrain, and the home number of the initial owner.
    planet: str = ""
    terrain: str = ""
    empire: int = 0
    # True for the center of an empty sector, which has no star.
    void: bool = False


Cell = tuple[int, int]
TerrainHexes = tuple[tuple[str, tuple[HexIndex, ...]], ...]


def group_terrain_hexes(patches: Iterable[tuple[str, HexIndex]]) -> TerrainHexes:
    """Group the (terrain, hex index) pairs in `patches` by terrain, sorted and without duplicates."""
    groups = groupby(sorted(set(patches)), itemgetter(0))
    return tuple((terrain, tuple(hex_index for _, hex_index in group)) for terrain, group in groups)


class Starmap(Struct, frozen=True, dict=True):
    """An immutable map, with cached lookups of its sites, sectors and lanes."""

    name: str
    grid: Grid
    stars: tuple[Star, ...]
    description: str = ""
    voids: tuple[Star, ...] = ()
    # Sector outlines in pixels, pairs of cells whose sectors are linked, and the hexes of each terrain.
    outlines: tuple[tuple[Point, ...], ...] = ()
    links: tuple[tuple[Cell, Cell], ...] = ()
    painted: TerrainHexes = ()

    @cached_property
    def systems(self) -> dict[HexIndex, Star]:
        """The stars by hex index."""
        return {self.grid.get_hex_index(star.col, star.row): star for star in self.stars}

    @cached_property
    def sites(self) -> dict[HexIndex, Star]:
        """The stars and the voids by hex index."""
        return self.systems | {self.grid.get_hex_index(void.col, void.row): void for void in self.voids}

    @cached_property
    def sectors(self) -> Sectors:
        return Sectors(self)

    @property
    def terrain_patches(self) -> set[tuple[str, HexIndex]]:
        """`painted` as a set of (terrain, hex index) pairs."""
        return {(terrain, hex_index) for terrain, hex_indexes in self.painted for hex_index in hex_indexes}

    @property
    def intended_movement_mode(self) -> int | None:
        """`BY_SECTOR` or `BY_HEX` if the map has features that only that mode uses, otherwise None."""
        if self.voids or self.outlines or self.links or any(star.planet for star in self.stars):
            return BY_SECTOR
        is_star_field = "cloud" in dict(self.painted) and not any(star.home for star in self.stars)
        return BY_HEX if is_star_field else None

    def get_hex_name(self, hex_index: HexIndex) -> str:
        """Return the name of the site at `hex_index`, or "Deep space" and the hex number."""
        star = self.sites.get(hex_index)
        return star.name if star else f"Deep space {self.grid.format_hex_number(hex_index)}"

    def get_lanes(self, jump_range: int, bases: tuple[HexIndex, ...] = ()) -> Lanes:
        """Return the cached lanes between the stars and `bases`, or the sectors for `BY_SECTOR`."""
        if jump_range == BY_SECTOR:
            return self.sectors
        key = jump_range, bases
        if not (lanes := self._lanes_cache.get(key)):
            if len(self._lanes_cache) >= 4:
                self._lanes_cache.clear()
            lanes = self._lanes_cache[key] = Lanes(self.grid, [*self.systems, *bases], jump_range)
        return lanes

    @cached_property
    def _lanes_cache(self) -> dict[tuple[int, tuple[HexIndex, ...]], Lanes]:
        return {}


# A placeholder for games that have no map.
EMPTY_STARMAP = Starmap("No map", Grid(1, 1, "x", False, 2, 2, 1), ())
