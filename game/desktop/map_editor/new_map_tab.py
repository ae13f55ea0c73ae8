"""The map editor's New map tab, which generates a random or blank map."""

import secrets
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game import limits
from game.desktop.widgets import controls
from game.desktop.widgets.column import Column
from game.desktop.widgets.controls import Button
from game.errors import capture_error_message
from game.maps.generator import (
    compute_default_density,
    compute_default_map_size,
    create_blank_starmap,
    generate_starmap,
    validate_map_size,
)
from game.maps.lanes import BY_HEX, BY_SECTOR
from game.maps.revision import MapRevision

_SEED_LIMIT = 1_000_000
_GENERATOR_DESCRIPTIONS = {
    BY_SECTOR: "Empires round a neutral centre, parted by narrow neutral areas, with the same lot for each.",
    BY_HEX: "Coloured stars and dust clouds, alike from each of the four corners.",
}
_DENSITY_HELP = (
    "Density is the chance in 100 of a star in a hex that has room for one. "
    "Stepping stones then join them all. The same figures always roll the same map."
)


class NewMapTab:
    """The form for the map generator's parameters. `field_values` is keyed by label."""

    def __init__(self) -> None:
        column_count, row_count = compute_default_map_size(4)
        self._auto_size_key = 0, 0
        self.field_values = {
            "Columns": column_count,
            "Rows": row_count,
            "Homes": 4,
            "Density": 0,
            "Seed": secrets.randbelow(_SEED_LIMIT),
        }

    def generate_map(self, jump_range: int) -> MapRevision:
        """Return a new map for `jump_range`, generated from the field values."""
        column_count, row_count, home_count, density_percent, seed = self.field_values.values()
        if jump_range == BY_HEX:
            home_count = 4
        # Only lane maps have a density, and 0 selects the default.
        star_probability = (
            density_percent / 100 if density_percent and jump_range not in _GENERATOR_DESCRIPTIONS else None
        )
        starmap = generate_starmap(
            column_count, row_count, home_count, seed, jump_range, density=star_probability
        )
        return MapRevision.from_starmap(starmap, seed)

    def _create_blank_map(self) -> MapRevision:
        starmap = replace(
            create_blank_starmap(self.field_values["Columns"], self.field_values["Rows"]), name="New map"
        )
        return MapRevision.from_starmap(starmap, self.field_values["Seed"])

    def paint_tab(self, column: Column, jump_range: int, on_create: Callable[[MapRevision], None]) -> None:
        """Add the fields that apply to `jump_range`, and buttons that pass a new map to `on_create`."""
        fields = self.field_values
        # Reset the size when the generator changes, or the home count of a sector map: each home needs space.
        auto_size_key = (
            fields["Homes"] if jump_range == BY_SECTOR else 0,
            jump_range if jump_range in _GENERATOR_DESCRIPTIONS else 0,
        )
        if auto_size_key != self._auto_size_key and 0 < fields["Homes"] <= limits.MAX_EMPIRES:
            self._auto_size_key = auto_size_key
            fields["Columns"], fields["Rows"] = compute_default_map_size(fields["Homes"], jump_range)
        error_message = capture_error_message(lambda: validate_map_size(fields["Columns"], fields["Rows"]))
        default_density = compute_default_density(max(1, fields["Columns"] * fields["Rows"]), jump_range)
        column.add_gap(4)
        for name, min_value, max_value, zero_label in (
            ("Columns", 1, limits.MAX_MAP_SIDE, ""),
            ("Rows", 1, limits.MAX_MAP_SIDE, ""),
            ("Homes", 1, limits.MAX_EMPIRES, ""),
            ("Density", 0, 100, f"usual, {default_density:.0%}"),
            ("Seed", 0, _SEED_LIMIT - 1, ""),
        ):
            if name == "Density" and jump_range in _GENERATOR_DESCRIPTIONS:
                continue
            if name == "Homes" and jump_range == BY_HEX:
                continue
            field_rect = column.add_labeled_row(name, 160)
            on_change = partial(fields.__setitem__, name)
            controls.paint_number_field(
                column.ui,
                field_rect,
                name,
                fields[name],
                on_change,
                min_value,
                max_value,
                zero_label=zero_label,
            )
        column.add_note(_GENERATOR_DESCRIPTIONS.get(jump_range, _DENSITY_HELP))

        def generate_with_new_seed() -> None:
            fields["Seed"] = secrets.randbelow(_SEED_LIMIT)
            on_create(self.generate_map(jump_range))

        column.add_buttons(
            [
                Button("Roll this seed", lambda: on_create(self.generate_map(jump_range)), error_message),
                Button("Roll another", generate_with_new_seed, error_message, kind="primary"),
            ],
            36,
        )
        column.add_buttons(
            [
                Button(
                    "Blank map",
                    lambda: on_create(self._create_blank_map()),
                    error_message,
                    "Of this size, with no stars",
                )
            ],
            36,
        )
        column.add_note("Undo brings back the map that you had.")
