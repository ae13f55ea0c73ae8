"""Reading ship lists and sectors, and using the map editor, at the typical size and at ten times that."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import openpyxl
import pygame

from benchmarks.campaigns import TYPICAL, BenchmarkCampaign
from benchmarks.processes import run_python
from benchmarks.timing import (
    FULL_HD,
    Measurement,
    create_app,
    create_button_event,
    create_motion_event,
    measure_median_ms,
    measure_ms,
    run_until_idle,
)
from game.desktop.map_editor.scene import open_map_editor
from game.desktop.scenes.menu import MainMenu
from game.maps.loader import open_map
from game.ships.lists import read_ship_list
from tests.ships import sheets

_DESIGN_COUNT, _WORLD_COUNT = 150, 60


def _generate_ship_rows(rng: Random, design_count: int) -> list[list]:
    masses = (rng.randint(6, 320) for _ in range(design_count))
    return [
        sheets.ROWS[0],
        *(
            [f"Mark é{index}", mass, mass * 3 + rng.randrange(40), mass // 3, 0, "yes"]
            for index, mass in enumerate(masses)
        ),
    ]


def _generate_sector_data(rng: Random, world_count: int) -> bytes:
    """Return a tab-delimited Traveller sector of `world_count` worlds."""
    column_count = round((world_count * 2) ** 0.5)
    hex_labels = rng.sample(
        [
            f"{column:02}{row:02}"
            for column in range(1, column_count + 1)
            for row in range(1, column_count + 2)
        ],
        world_count,
    )
    rows = [[hex_label, f"W{hex_label}", "C430698-9", "K9 V"] for hex_label in hex_labels]
    return sheets.build_csv([["Hex", "Name", "UWP", "Stars"], *rows], "\t")


def _measure_peak_memory(operation: Callable[[], object]) -> float:
    """Return the peak memory that Python allocates during `operation`, in MiB."""
    tracemalloc.start()
    operation()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes / 2**20


def _read_cells_with_openpyxl(path: Path) -> object:
    return list(openpyxl.load_workbook(path, data_only=True).active.values)


def measure_imports(seed: int, directory: Path) -> Iterator[Measurement]:
    """Measure reading each file format, the commands that import them, and dropping a list on the menu."""
    rng = Random(seed)

    def generate_ship_list(encode: Callable[[list[list]], bytes], design_count: int) -> bytes:
        return encode(_generate_ship_rows(rng, design_count))

    # Per file suffix: the typical record count, the reader, and the generator of the file's content.
    formats = {
        ".csv": (_DESIGN_COUNT, read_ship_list, partial(generate_ship_list, sheets.build_csv)),
        ".xlsx": (_DESIGN_COUNT, read_ship_list, partial(generate_ship_list, sheets.build_xlsx)),
        ".ods": (_DESIGN_COUNT, read_ship_list, partial(generate_ship_list, sheets.build_ods)),
        ".json": (_DESIGN_COUNT, read_ship_list, partial(generate_ship_list, sheets.create_builder_json)),
        ".tab": (_WORLD_COUNT, open_map, partial(_generate_sector_data, rng)),
    }
    for suffix, (typical_count, read_file, generate_content) in formats.items():
        # The results at the typical size set the targets for ten times that size.
        scaled_target_ms = scaled_target_mb = None
        for record_count in (typical_count, 10 * typical_count):
            path = directory / f"{record_count}{suffix}"
            path.write_bytes(generate_content(record_count))
            if read_file is open_map:
                description = f"a sector of {record_count:,} worlds"
            else:
                description = f"{record_count:,} designs, {suffix[1:]}"
            elapsed_ms = measure_median_ms(partial(read_file, path), 15)
            peak_mb = _measure_peak_memory(partial(read_file, path))
            baseline_ms = (
                measure_median_ms(partial(_read_cells_with_openpyxl, path), 7) if suffix == ".xlsx" else None
            )
            target_ms = baseline_ms / 2 if baseline_ms else scaled_target_ms
            yield Measurement(f"Reading {description}", elapsed_ms, target_ms, baseline_ms)
            if scaled_target_mb:
                yield Measurement(f"Memory for {description}", peak_mb, scaled_target_mb, unit="MB")
            scaled_target_ms, scaled_target_mb = 12 * elapsed_ms, 12 * peak_mb
    for record_count in (_DESIGN_COUNT, 10 * _DESIGN_COUNT):
        path = directory / f"{record_count}.xlsx"
        run_command = partial(run_python, directory, "main.py", "ships", "check", str(path), "--json")
        yield Measurement(
            f"hexreach ships check, {record_count:,} designs", measure_median_ms(run_command, 3), None
        )
        app = create_app(BenchmarkCampaign(TYPICAL, path, path, None), FULL_HD)
        drop_events = [pygame.Event(pygame.DROPFILE, file=str(path))]
        drop_times = []
        for _ in range(5):
            app.show_scene(MainMenu(app))
            drop_times.append(measure_ms(partial(app.process_frame, drop_events)))
        yield Measurement(f"Dropping {record_count:,} designs, to their preview", median(drop_times), None)
    for record_count in (_WORLD_COUNT, 10 * _WORLD_COUNT):
        sector_path, map_path = directory / f"{record_count}.tab", directory / "sector.tmx"
        run_command = partial(
            run_python, directory, "main.py", "map", "import", str(sector_path), str(map_path), "--force"
        )
        yield Measurement(
            f"hexreach map import, {record_count} worlds", measure_median_ms(run_command, 3), None
        )


def measure_map_editor(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure the click that adds a star to `fixture`'s map, and saving the edited map."""
    app = create_app(fixture, FULL_HD)
    size_name = fixture.size.name
    open_map_editor(app, fixture.map_path)
    run_until_idle(app)
    scene = app.scene
    rng = Random(1)
    click_times = []
    grid = scene.editor_state.revision.starmap.grid
    while len(click_times) < 15:
        position = scene.map.get_screen_position(rng.randrange(grid.columns * grid.rows))
        star_count = len(scene.editor_state.revision.starmap.stars)
        app.process_frame(
            [create_motion_event(position), create_button_event(pygame.MOUSEBUTTONDOWN, position)]
        )
        elapsed_ms = measure_ms(
            partial(app.process_frame, [create_button_event(pygame.MOUSEBUTTONUP, position)])
        )
        if len(scene.editor_state.revision.starmap.stars) > star_count:
            click_times.append(elapsed_ms)
        run_until_idle(app)
    yield Measurement(
        f"Workshop click that adds a star, {size_name}",
        median(click_times),
        16 if fixture.size == TYPICAL else 100,
    )
    copy_path = fixture.map_path.with_stem(f"{size_name} edited")
    yield Measurement(
        f"Workshop save into a Tiled file, {size_name}",
        measure_median_ms(partial(scene.editor_state.revision.save_map, copy_path), 3),
        None,
    )
