"""The map editor's shared state: the revision history, the selection and the current map's analysis."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from game import limits
from game.engine.layers import Site, StaticMapLayer, build_initial_layer
from game.maps.connectivity import find_choke_points, find_unreachable_stars
from game.maps.hexes import HexIndex
from game.maps.homes import compute_home_metrics
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.maps.revision import MapRevision
from game.maps.star_field import STAR_COLORS, list_entry_hexes
from game.maps.starmap import Star

_MAX_UNDO_STEPS = 500
# The map kind that has lanes, alongside `BY_SECTOR` and `BY_HEX`. Its value is the default jump range.
BY_LANE = 2


def _format_star_caption(star: Star) -> str:
    if star.home:
        return f"home {star.home}"
    return "" if star.fixed_yield is None else str(star.fixed_yield)


class MapAnalysis:
    """The lanes, home metrics, choke points and unreachable stars of `revision` at `jump_range`."""

    def __init__(self, revision: MapRevision, jump_range: int) -> None:
        self.revision, self.jump_range = revision, jump_range
        self.lanes = revision.starmap.get_lanes(jump_range)
        self.homes = revision.homes[: limits.MAX_EMPIRES]
        if jump_range == BY_HEX:
            grid = revision.starmap.grid
            self.homes = list_entry_hexes(grid, 4) if min(grid.columns, grid.rows) > 1 else []
        homes = [] if jump_range == BY_HEX else self.homes
        self.prospects, self._nearest_home_by_hex = compute_home_metrics(
            self.lanes, homes, revision.starmap.systems
        )
        self.choke_points = frozenset(find_choke_points(self.lanes))
        self.unreachable_hexes = find_unreachable_stars(revision.starmap, jump_range)

    @cached_property
    def static_layer(self) -> StaticMapLayer:
        """The layer to draw. On a lane map, each star has the color of the home that is nearest to it."""
        if self.jump_range in (BY_SECTOR, BY_HEX):
            return build_initial_layer(self.revision.starmap, self.jump_range, self.homes)
        sites = tuple(
            Site(
                hex_index,
                star.name,
                self._nearest_home_by_hex.get(hex_index),
                _format_star_caption(star),
                star.colour,
                "home" if star.home else "star",
            )
            for hex_index, star in self.revision.starmap.systems.items()
        )
        return StaticMapLayer(sites, self.lanes.edges)


class MapEditorState:
    """The current revision, its undo and redo stacks, the selection and the active tool."""

    def __init__(self, revision: MapRevision) -> None:
        self.revision, self.jump_range = revision, BY_LANE
        self.selected_hex: HexIndex | None = None
        # "star", "home" or "link": the next click is the target of that move from the selected star.
        self.move_mode = ""
        # If True, a click toggles dust instead of adding a star.
        self.is_dust_mode = False
        self.undo_stack: list[MapRevision] = []
        self.redo_stack: list[MapRevision] = []
        self._last_edit_key: object = None
        self._analysis = MapAnalysis(revision, self.jump_range)

    @property
    def analysis(self) -> MapAnalysis:
        """The analysis of the current revision, recomputed when it or the jump range changes."""
        if self._analysis.revision is not self.revision or self._analysis.jump_range != self.jump_range:
            self._analysis = MapAnalysis(self.revision, self.jump_range)
        return self._analysis

    @property
    def unsaved_revisions(self) -> list[MapRevision]:
        """The latest revision of each edited map that is not saved. Undo can reach all of them."""
        revisions = *self.undo_stack, self.revision
        latest_by_document = {id(revision.document): revision for revision in revisions}
        revision_counts = Counter(id(revision.document) for revision in revisions)
        return [
            revision
            for document_id, revision in latest_by_document.items()
            if not revision.is_saved and (revision_counts[document_id] > 1 or revision.document.path)
        ]

    @property
    def uses_sectors(self) -> bool:
        return self.jump_range == BY_SECTOR

    @property
    def sites(self) -> Mapping[HexIndex, Star]:
        """The selectable stars by hex. On a sector map, this includes empty sectors."""
        return self.revision.starmap.sites if self.uses_sectors else self.revision.starmap.systems

    @property
    def map_kind(self) -> int:
        """`BY_LANE`, `BY_SECTOR` or `BY_HEX`."""
        return self.jump_range if self.jump_range in (BY_SECTOR, BY_HEX) else BY_LANE

    def set_map_kind(self, kind: int) -> None:
        """Switch to the map `kind`. A change resets the jump range and the active tool."""
        if kind != self.map_kind:
            self.jump_range, self.is_dust_mode = kind, False
            self.select_hex(self.selected_hex)

    def add_star(self, hex_index: HexIndex) -> None:
        """Add and select a star at `hex_index`, with the defaults of the current map kind."""
        revision = self.revision.add_site(hex_index, "B" if self.uses_sectors else "")
        if self.map_kind == BY_HEX:
            revision = revision.set_star_field(hex_index, "colour", STAR_COLORS["yellow"])
        self.push_revision(revision, hex_index)

    def select_hex(self, hex_index: HexIndex | None) -> None:
        """Select the site at `hex_index`, or nothing if there is none, and cancel the move mode."""
        self.selected_hex = hex_index if hex_index in self.sites else None
        self.move_mode = ""

    def push_revision(
        self, revision: MapRevision, selected_hex: HexIndex | None = None, edit_key: object = None
    ) -> None:
        """Make `revision` current as an undoable edit, and select `selected_hex`.

        Consecutive edits with the same `edit_key`, such as the digits of a number, form one undo step.
        """
        if revision.document is self.revision.document and revision.starmap == self.revision.starmap:
            revision = self.revision
        elif edit_key is None or edit_key != self._last_edit_key:
            self.undo_stack = [*self.undo_stack[-_MAX_UNDO_STEPS:], self.revision]
        if revision is not self.revision:
            self.revision = revision
            self.redo_stack = []
            self._last_edit_key = edit_key
        self.select_hex(selected_hex)

    def _restore_revision(self, source_stack: list[MapRevision], target_stack: list[MapRevision]) -> None:
        if source_stack:
            target_stack.append(self.revision)
            self.revision = source_stack.pop()
            self._last_edit_key = None
            self.select_hex(self.selected_hex)

    def undo_edit(self) -> None:
        """Restore the previous revision, if there is one."""
        self._restore_revision(self.undo_stack, self.redo_stack)

    def redo_edit(self) -> None:
        """Restore the last undone revision, if there is one."""
        self._restore_revision(self.redo_stack, self.undo_stack)
