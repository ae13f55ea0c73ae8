"""Layout of site names and values on the map, omitting labels that would overlap."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt

import pygame
from pygame import Rect

from game.desktop.widgets import shapes, text_rendering, theme
from game.engine.layers import Site, StaticMapLayer
from game.maps.hexes import HexIndex

type Label = tuple[pygame.Surface, Rect]

MAX_LABEL_WIDTH = 120
# The minimum hex height, in layout units, at which site values and marker counts are shown.
MIN_ANNOTATED_HEX_SIZE = 30
_COLLISION_CELL_SIZE = 128


def compute_sector_scale(static_layer: StaticMapLayer | None) -> float:
    """Return the size of an average sector's label area in hex heights, or 1 on a map without sectors."""
    if static_layer and static_layer.sectors and static_layer.sites:
        return max(1, 0.55 * sqrt(len(static_layer.sectors.sector_by_hex) / len(static_layer.sites)))
    return 1


def compute_star_margin(hex_height: float) -> float:
    """Return the margin above and below a star in layout units, which is half the height of a marker."""
    return min(max(hex_height * 0.17, 8.5 if hex_height >= MIN_ANNOTATED_HEX_SIZE else 4.5), 11.5)


def _select_font_size(hex_height: float) -> int:
    """Return the font size of site names for `hex_height`. Both are in layout units."""
    if hex_height > 70:
        return 14
    if hex_height > 50:
        return 13
    if hex_height > 36:
        return 12
    return 11


class LabelLayout:
    """The labels at one zoom. Each is positioned once, when its part of the map is first drawn."""

    def __init__(self, hex_pixels: float, scale: float, is_high_contrast: bool = False) -> None:
        self._is_high_contrast = is_high_contrast
        self._scale = scale
        self._hex_height = hex_pixels / scale
        self._font_size = round(scale * _select_font_size(self._hex_height))
        self._star_margin = round(scale * compute_star_margin(self._hex_height))
        self._occupied_rects: defaultdict[tuple[int, int], list[Rect]] = defaultdict(list)
        self._labels_by_hex: dict[HexIndex, list[Label]] = {}

    def generate_labels(self, sites: Sequence[tuple[Site, int, int]]) -> Iterator[Label]:
        """Yield the labels of `sites`, each of which is a site with its x and y in zoomed pixels."""
        if self._hex_height < 13:
            sites = [entry for entry in sites if entry[0].kind == "home"]
        unplaced_sites = [entry for entry in sites if entry[0].hex_index not in self._labels_by_hex]
        unplaced_sites.sort(key=lambda entry: (entry[0].kind != "home", entry[0].owner is None))
        for _, x, y in unplaced_sites:
            self._reserve_rect(Rect(x, y, 0, 0).inflate(self._star_margin, self._star_margin))
        for site, x, y in unplaced_sites:
            self._labels_by_hex[site.hex_index] = (
                [] if site.kind == "void" else self._lay_out_name(site, x, y)
            )
        for site, x, y in unplaced_sites:
            if self._hex_height >= MIN_ANNOTATED_HEX_SIZE and (site.label or site.owner is not None):
                self._labels_by_hex[site.hex_index] += self._lay_out_value(site, x, y)
        # Names of empty sectors come last, so that planets' values take priority.
        for site, x, y in unplaced_sites:
            if site.kind == "void":
                self._labels_by_hex[site.hex_index] += self._lay_out_name(site, x, y)
        for site, _, _ in sites:
            yield from self._labels_by_hex[site.hex_index]

    def _lay_out_name(self, site: Site, x: int, y: int) -> list[Label]:
        is_bold = site.owner is not None or self._is_high_contrast
        name = text_rendering.elide_text(
            site.name, self._font_size, is_bold, round(MAX_LABEL_WIDTH * self._scale)
        )
        rect = Rect(
            0, 0, text_rendering.measure_width(name, self._font_size, is_bold) + 4, self._font_size + 2
        )
        rect_below = rect.move_to(midtop=(x, y + self._star_margin))
        rect_above = rect.move_to(midbottom=(x, y - self._star_margin))
        padding = self._font_size // 2 if site.kind == "void" else 0
        for rect in (rect_below, rect_above):
            if self._is_unoccupied(rect.inflate(0, padding)):
                self._reserve_rect(rect)
                image = text_rendering.render_outlined_text(
                    name,
                    self._font_size,
                    is_bold,
                    theme.TEXT if is_bold else theme.FAINT if site.kind == "void" else theme.MUTED,
                )
                return [(image, image.get_rect(center=rect.center))]
        return []

    def _lay_out_value(self, site: Site, x: int, y: int) -> list[Label]:
        font_size = self._font_size - 1
        color = theme.FAINT if site.label == "?" else theme.MUTED
        images = []
        if site.owner is not None:
            color = theme.EMPIRE_COLORS[site.owner]
            images.append(shapes.render_emblem(site.owner, round(font_size * 0.75), color))
        images.append(text_rendering.render_outlined_text(site.label, font_size, True, color))
        rect = Rect(0, 0, sum(image.width + 2 for image in images) - 2, font_size + 1)
        rect.midbottom = x, y - self._star_margin
        if not self._is_unoccupied(rect):
            return []
        self._reserve_rect(rect)
        return [
            (image, image.get_rect(midleft=(rect.x + index * (images[0].width + 2), rect.centery)))
            for index, image in enumerate(images)
        ]

    def _list_collision_cells(self, rect: Rect) -> list[list[Rect]]:
        return [
            self._occupied_rects[x, y]
            for x in range(rect.x // _COLLISION_CELL_SIZE, rect.right // _COLLISION_CELL_SIZE + 1)
            for y in range(rect.y // _COLLISION_CELL_SIZE, rect.bottom // _COLLISION_CELL_SIZE + 1)
        ]

    def _is_unoccupied(self, rect: Rect) -> bool:
        return all(rect.collidelist(cell) < 0 for cell in self._list_collision_cells(rect))

    def _reserve_rect(self, rect: Rect) -> None:
        for cell in self._list_collision_cells(rect):
            cell.append(rect)
