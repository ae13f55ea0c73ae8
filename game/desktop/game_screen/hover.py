"""The card that describes the system under the pointer."""

from collections.abc import Sequence
from itertools import pairwise

from pygame import Rect

from game.desktop.game_screen.panels import HoverCard
from game.desktop.map_view.cube import CubeView
from game.desktop.map_view.view import MapView
from game.desktop.widgets import theme
from game.desktop.widgets.canvas import Canvas
from game.engine.battle_layers import DynamicBattleLayer
from game.maps.hexes import HexIndex, Point

_STYLE = theme.TextStyle(13)
_MAX_CARD_WIDTH = 290


def _choose_card_rect(
    bounds: Rect, size: tuple[int, int], anchor: Point, paths: Sequence[Sequence[Point]]
) -> Rect:
    """Return the rectangle next to `anchor`, within `bounds`, that covers the fewest segments of `paths`."""
    segments = [segment for path in [[anchor], *paths] for segment in pairwise([path[0], *path])]
    candidates = [
        Rect((0, 0), size)
        .move_to(center=(anchor[0] + x_sign * (size[0] / 2 + 52), anchor[1] + y_sign * (size[1] / 2 + 34)))
        .clamp(bounds)
        for x_sign, y_sign in ((1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))
    ]
    return min(
        candidates,
        key=lambda rect: (
            rect.collidepoint(anchor),
            sum(bool(rect.inflate(36, 36).clipline(*segment)) for segment in segments),
        ),
    )


def _paint_card(
    ui: Canvas, bounds: Rect, anchor: Point, paths: Sequence[Sequence[Point]], card: HoverCard
) -> None:
    max_line_width = max(ui.measure_text(text, _STYLE) for text, _ in card.lines)
    width = min(_MAX_CARD_WIDTH, max(max_line_width, ui.measure_text(card.title, theme.STRONG) + 56, 140))
    line_count = sum(len(ui.wrap_text(text, _STYLE, width)) for text, _ in card.lines)
    height = line_count * _STYLE.line_height + 42
    rect = _choose_card_rect(bounds.inflate(-8, -8), (width + 24, height), anchor, paths)
    ui.draw_box(rect, theme.PANEL, 8, theme.FAINT)
    corner_width = ui.draw_text(
        card.corner_text, rect.right - 12, rect.y + 19, theme.SMALL, theme.MUTED, "right"
    )
    ui.draw_text(card.title, rect.x + 12, rect.y + 19, theme.STRONG, max_width=width - corner_width - 8)
    top = rect.y + 32
    for text, color in card.lines:
        top += ui.draw_paragraph(text, rect.x + 12, top, width, _STYLE, color)


def paint_hover_card(
    ui: Canvas, bounds: Rect, map_view: MapView | CubeView, hex_index: HexIndex, card: HoverCard
) -> None:
    """Paint `card` next to `hex_index`, avoiding the routes, traces, rings and ship tokens on the map."""

    def get_layout_position(hex_index: HexIndex) -> Point:
        x, y = map_view.get_screen_position(hex_index)
        return x / ui.scale, y / ui.scale

    layer = map_view.dynamic_layer
    if isinstance(layer, DynamicBattleLayer):
        hex_paths: list[tuple[HexIndex, ...]] = [(token.hex_index,) for token in layer.ship_tokens]
    else:
        hex_paths = [arrow.path for arrow in layer.arrows if arrow.seat is None]
        hex_paths += [trace.path for trace in layer.traces if trace.path[:1] == (hex_index,)]
        hex_paths += [(ring.hex_index,) for ring in layer.rings]
    point_paths = [[*map(get_layout_position, path)] for path in hex_paths]
    _paint_card(ui, bounds, get_layout_position(hex_index), point_paths, card)
