"""The Edit tab's sections for Conquest maps: star colors, dust, and the stars near each corner."""

from functools import partial

from game.desktop.map_editor.state import MapEditorState
from game.desktop.widgets import controls, theme
from game.desktop.widgets.column import Column
from game.maps.hexes import HexIndex
from game.maps.star_field import STAR_COLORS, classify_star_color, count_stars_by_color, get_cloud_hexes
from game.text import format_count

# A command post's range at the start of a game, in hexes.
_COMMAND_POST_RANGE = 8
_CORNER_LABELS = "Top left", "Bottom right", "Top right", "Bottom left"


def paint_color_picker(editor_state: MapEditorState, column: Column, hex_index: HexIndex) -> None:
    """Add a radio group that sets the color of the star at `hex_index`."""

    def set_color(color: str) -> None:
        editor_state.push_revision(
            editor_state.revision.set_star_field(hex_index, "colour", STAR_COLORS[color]), hex_index
        )

    labels = {name: name.title() for name in STAR_COLORS}
    current_color = classify_star_color(editor_state.sites[hex_index])
    controls.paint_radio_group(column.ui, column.allocate_row(28), "Colour", labels, current_color, set_color)
    column.add_note("Its colour decides what planets it is likely to have.")


def paint_open_space_section(editor_state: MapEditorState, column: Column) -> None:
    """Add the star or dust tool selector, and the count of stars in range of each entry corner."""
    starmap = editor_state.revision.starmap
    dust_count_text = format_count(len(get_cloud_hexes(starmap)), "hex", "hexes")
    column.add_heading("Open space", f"{format_count(len(starmap.stars), 'star')}, {dust_count_text} of dust")
    field_rect = column.add_labeled_row("A click adds", 170, 28)
    tool_labels = {False: "A star", True: "Dust"}
    tooltips = "", "Click it again to clear it"
    controls.paint_radio_group(
        column.ui,
        field_rect,
        "A click adds",
        tool_labels,
        editor_state.is_dust_mode,
        partial(setattr, editor_state, "is_dust_mode"),
        tooltips,
    )
    column.add_heading("Corners", f"stars within {_COMMAND_POST_RANGE} hexes")
    for label, corner in zip(_CORNER_LABELS, editor_state.analysis.homes, strict=False):
        hexes_in_range = starmap.grid.list_hexes_within(corner, _COMMAND_POST_RANGE)
        counts_by_color = count_stars_by_color(starmap, hexes_in_range)
        count_text = f"{sum(counts_by_color.values())}, of which {counts_by_color['yellow']} yellow"
        tooltip = [(color.title(), str(count)) for color, count in counts_by_color.items()]
        column.add_value_row(label, count_text, theme.TextStyle(13), tooltip=tooltip)
