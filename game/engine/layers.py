"""Display data for a star map. A ruleset builds it from a view; renderers only draw it."""

from collections.abc import Container, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from game.engine.events import Tone
from game.maps.hexes import HexIndex, Point
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.maps.planets import assign_planet_classes, assign_starting_planets
from game.maps.sectors import Sectors
from game.maps.star_field import STAR_COLORS, classify_star_color, get_cloud_hexes
from game.maps.starmap import Starmap


class Site(Struct, frozen=True):
    """A named map location, drawn inside the border of `owner` with `label` above it."""

    hex_index: HexIndex
    name: str
    owner: int | None
    label: str
    color: str = ""
    kind: Literal["star", "home", "base", "void"] = "star"
    # On a sector map, the site is drawn as a planet of this class, surrounded by `terrain`.
    planet_class: str = ""
    terrain: str = ""


class StaticMapLayer(Struct, frozen=True):
    """Display data that changes only between turns."""

    sites: tuple[Site, ...]
    lanes: list[tuple[HexIndex, HexIndex]]
    # If set, each site is a whole sector, and `lanes` holds only `sectors.links`.
    sectors: Sectors | None = None
    clouds: tuple[HexIndex, ...] = ()


class Marker(Struct, frozen=True):
    """A token for one seat's ships in a hex."""

    hex_index: HexIndex
    seat: int
    text: str
    # True for an outdated sighting, or for inactive ships.
    is_hollow: bool = False
    is_selected: bool = False
    previous_hex: HexIndex | None = None
    # Distinguishes several markers in the same hex.
    key: int | None = None
    # True if the hex has no star for the marker to be drawn beside.
    is_in_empty_hex: bool = False


class Arrow(Struct, frozen=True):
    """A route, drawn solid for the first jump and dashed after it. With `seat` None it is a preview."""

    path: tuple[HexIndex, ...]
    seat: int | None


class Trace(Struct, frozen=True):
    """A highlighted line along `path`."""

    path: tuple[HexIndex, ...]
    tone: Tone = "good"


class Ring(Struct, frozen=True):
    """A ring that highlights one hex."""

    hex_index: HexIndex
    tone: Tone = "plain"
    is_crossed: bool = False


class Badge(Struct, frozen=True):
    """A short status label at one hex."""

    hex_index: HexIndex
    text: str
    tone: Tone


class Zone(Struct, frozen=True):
    """The outline of a set of hexes, as line segments."""

    edges: list[tuple[Point, Point]]
    tone: Tone = "plain"


class DynamicMapLayer(Struct):
    """Display data that may change with any click."""

    markers: list[Marker] = []
    arrows: list[Arrow] = []
    traces: list[Trace] = []
    rings: list[Ring] = []
    badges: list[Badge] = []
    zones: list[Zone] = []


def build_sector_layer(
    starmap: Starmap,
    owners: Mapping[HexIndex, int],
    planet_classes: Mapping[HexIndex, str],
    labels: Mapping[HexIndex, str],
    homes: Container[HexIndex],
    with_terrain: bool = True,
) -> StaticMapLayer:
    """Return a layer with one site per sector. A sector absent from `planet_classes` has no planet."""
    sectors = starmap.sectors
    sites = tuple(
        Site(
            hex_index,
            starmap.get_hex_name(hex_index),
            owners.get(hex_index),
            labels.get(hex_index, ""),
            starmap.systems[hex_index].colour if hex_index in planet_classes else "",
            "home" if hex_index in homes else "star" if hex_index in planet_classes else "void",
            planet_classes.get(hex_index, ""),
            sectors.terrain_by_sector.get(hex_index, "") if with_terrain else "",
        )
        for hex_index in sectors.adjacency
    )
    return StaticMapLayer(sites, sectors.links, sectors)


def build_star_field_layer(
    starmap: Starmap,
    entry_hexes: Mapping[int, HexIndex],
    owners: Mapping[HexIndex, int],
    labels: Mapping[HexIndex, str],
) -> StaticMapLayer:
    """Return a layer without lanes: stars, dust clouds and `entry_hexes`, which is keyed by seat."""
    star_sites = (
        Site(
            hex_index,
            star.name,
            owners.get(hex_index),
            labels.get(hex_index, ""),
            STAR_COLORS[classify_star_color(star)],
        )
        for hex_index, star in starmap.systems.items()
    )
    entry_sites = (
        Site(hex_index, "Entry", seat, "", kind="base")
        for seat, hex_index in entry_hexes.items()
        if hex_index not in starmap.systems
    )
    return StaticMapLayer((*star_sites, *entry_sites), [], clouds=get_cloud_hexes(starmap))


def build_initial_layer(starmap: Starmap, jump_range: int, homes: Sequence[HexIndex]) -> StaticMapLayer:
    """Return the layer at the start of a game. `homes` is indexed by seat."""
    if jump_range == BY_HEX:
        return build_star_field_layer(starmap, dict(enumerate(homes)), {}, {})
    if jump_range == BY_SECTOR:
        starting_planets = assign_starting_planets(starmap, homes)
        planet_classes = assign_planet_classes(starmap, starting_planets)
        owners = {
            hex_index: seat
            for seat, planet_hexes in enumerate(starting_planets)
            for hex_index in planet_hexes
        }
        labels = planet_classes | {home: f"home {seat_number}" for seat_number, home in enumerate(homes, 1)}
        return build_sector_layer(starmap, owners, planet_classes, labels, homes)
    seat_by_home = {home: seat for seat, home in enumerate(homes)}
    sites = tuple(
        Site(
            hex_index,
            star.name,
            seat_by_home.get(hex_index),
            "home" if hex_index in seat_by_home else "",
            star.colour,
            "home" if hex_index in seat_by_home else "star",
        )
        for hex_index, star in starmap.systems.items()
    )
    return StaticMapLayer(sites, starmap.get_lanes(jump_range).edges)
