"""A map divided into sectors. A sector's identifier is the hex index of its planet or void."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import pairwise

from game.maps.hexes import Grid, HexIndex, Point
from game.maps.lanes import BY_SECTOR, Lanes
from game.maps.starmap import Starmap
from game.text import format_list

NO_SECTOR = -1


def _iterate_hexes_in_polygon(grid: Grid, outline: Sequence[Point]) -> Iterator[HexIndex]:
    """Yield the hexes whose centers are inside `outline`, by the even-odd rule."""
    xs, ys = zip(*outline, strict=True)
    left, top = grid.find_nearest_cell(min(xs), min(ys))
    right, bottom = grid.find_nearest_cell(max(xs), max(ys))
    edges = list(pairwise([*outline, outline[0]]))
    for row in range(max(top - 1, grid.first_row), min(bottom + 2, grid.first_row + grid.rows)):
        for col in range(max(left - 1, grid.first_col), min(right + 2, grid.first_col + grid.columns)):
            x, y = grid.get_cell_center(col, row)
            crossing_count = sum(
                x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
                for (x1, y1), (x2, y2) in edges
                if (y1 > y) != (y2 > y)
            )
            if crossing_count % 2:
                yield grid.get_hex_index(col, row)


class Sectors(Lanes):
    """The graph of a starmap's sectors, with a lane between each pair that shares an edge or a link."""

    def __init__(self, starmap: Starmap) -> None:
        super().__init__(starmap.grid, (), BY_SECTOR)
        grid = starmap.grid
        self._starmap = starmap
        self.sector_by_hex = [NO_SECTOR] * (grid.columns * grid.rows)
        self.warnings: list[str] = []
        self._assign_outlined_hexes()
        self._assign_hexes_to_nearest_site()
        bordering_pairs = set()
        for hex_index, sector in enumerate(self.sector_by_hex):
            for neighbor in grid.list_hexes_within(hex_index, 1):
                if sector < self.sector_by_hex[neighbor]:
                    bordering_pairs.add((sector, self.sector_by_hex[neighbor]))
        linked_pairs = (
            (self.get_sector_at(*start), self.get_sector_at(*end)) for start, end in starmap.links
        )
        # Only the links between sectors that share no edge.
        self.links = sorted(
            {(min(pair), max(pair)) for pair in linked_pairs if NO_SECTOR not in pair and len({*pair}) > 1}
            - bordering_pairs
        )
        self.adjacency = {sector: [] for sector in sorted(set(self.sector_by_hex) - {NO_SECTOR})}
        for first_sector, second_sector in sorted(bordering_pairs.union(self.links)):
            if first_sector != NO_SECTOR:
                self.adjacency[first_sector].append(second_sector)
                self.adjacency[second_sector].append(first_sector)
        self._outline_cache: dict[HexIndex, list[tuple[Point, Point]]] = {}

    def get_sector_at(self, col: int, row: int) -> HexIndex:
        """Return the sector of the cell at `col` and `row`, or `NO_SECTOR` if it has none."""
        return (
            self.sector_by_hex[self.grid.get_hex_index(col, row)]
            if self.grid.contains_cell(col, row)
            else NO_SECTOR
        )

    def _assign_outlined_hexes(self) -> None:
        """Assign the hexes in each outline to the site inside it, or to its central hex if it has no site.

        Where outlines overlap, the earlier one takes precedence.
        """
        starmap, grid = self._starmap, self.grid
        for outline in starmap.outlines:
            hexes = [
                hex_index
                for hex_index in _iterate_hexes_in_polygon(grid, outline)
                if self.sector_by_hex[hex_index] == NO_SECTOR
            ]
            sites = [hex_index for hex_index in hexes if hex_index in starmap.sites]
            if len(sites) > 1:
                site_names = format_list(map(starmap.get_hex_name, sites))
                self.warnings.append(
                    f"One sector's outline holds {site_names}, so it is ignored. "
                    "In Tiled, give each an outline of its own."
                )
            elif hexes:
                x, y = (
                    sum(coordinates) / len(hexes)
                    for coordinates in zip(*map(grid.get_center, hexes), strict=True)
                )
                central_hex = min(
                    hexes,
                    key=lambda candidate: (
                        (grid.get_center(candidate)[0] - x) ** 2 + (grid.get_center(candidate)[1] - y) ** 2
                    ),
                )
                for hex_index in hexes:
                    self.sector_by_hex[hex_index] = sites[0] if sites else central_hex

    def _assign_hexes_to_nearest_site(self) -> None:
        """Flood-fill the unassigned hexes from the unassigned sites, in order of Euclidean distance."""
        grid = self.grid
        sector_by_hex = self.sector_by_hex
        axial_by_site = {
            site: grid.to_axial(*grid.get_cell(site))
            for site in self._starmap.sites
            if sector_by_hex[site] == NO_SECTOR
        }
        queue = [(0, site, site) for site in axial_by_site]
        heapify(queue)
        while queue:
            _, site, hex_index = heappop(queue)
            if sector_by_hex[hex_index] == NO_SECTOR:
                sector_by_hex[hex_index] = site
                site_q, site_r = axial_by_site[site]
                for neighbor in grid.list_hexes_within(hex_index, 1):
                    if sector_by_hex[neighbor] == NO_SECTOR:
                        q, r = grid.to_axial(*grid.get_cell(neighbor))
                        dq, dr = q - site_q, r - site_r
                        squared_distance = dq * dq + dq * dr + dr * dr
                        heappush(queue, (squared_distance, site, neighbor))

    @cached_property
    def hexes_by_sector(self) -> dict[HexIndex, list[HexIndex]]:
        """The hexes of each sector, in ascending order."""
        hexes_by_sector = defaultdict[HexIndex, list[HexIndex]](list)
        for hex_index, sector in enumerate(self.sector_by_hex):
            hexes_by_sector[sector].append(hex_index)
        return hexes_by_sector

    @cached_property
    def terrain_by_sector(self) -> dict[HexIndex, str]:
        """Each sector's terrain: that of its site, or else the most common terrain painted on its hexes."""
        hex_counts = Counter(
            (self.sector_by_hex[hex_index], terrain)
            for terrain, hex_indexes in self._starmap.painted
            for hex_index in hex_indexes
        )
        painted_terrain = {
            sector: terrain
            for (sector, terrain), _ in reversed(hex_counts.most_common())
            if sector != NO_SECTOR
        }
        return painted_terrain | {
            hex_index: site.terrain for hex_index, site in self._starmap.sites.items() if site.terrain
        }

    def get_outline(self, sector: HexIndex) -> list[tuple[Point, Point]]:
        """Return the outer edges of `sector`, as pairs of points in pixels."""
        if sector not in self._outline_cache:
            self._outline_cache[sector] = self.grid.list_boundary_edges(
                dict.fromkeys(self.hexes_by_sector.get(sector, ()))
            )
        return self._outline_cache[sector]
