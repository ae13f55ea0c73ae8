"""Loading a generated map, against pytmx.load_pygame on the same file."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pygame
import pytmx

from benchmarks.timing import measure_ms
from game.desktop.map_view.art import ArtPainter
from game.maps.generator import generate_starmap
from game.maps.tiled import load_map, write_map

# Column count, row count, player count and star density, for about 60, 600 and 5,000 stars.
_SIZES = {"usual": (23, 15, 4, None), "large": (72, 48, 12, None), "huge": (300, 300, 12, 0.021)}
_RUN_COUNT = 7


def measure_map_loading(seed: int) -> list[tuple[str, float, float]]:
    """Return a label, Hexreach's load time and pytmx's load time, in milliseconds, for each map size."""
    pygame.display.init()
    if not pygame.display.get_surface():
        pygame.display.set_mode((64, 64))
    results = []
    with TemporaryDirectory() as directory:
        for size_name, (column_count, row_count, player_count, density) in _SIZES.items():
            path = Path(directory) / f"{size_name}.tmx"
            starmap = generate_starmap(column_count, row_count, player_count, seed, density=density)
            write_map(path, starmap, seed)
            results.append(
                (f"Loading a map, {size_name} ({len(starmap.stars):,} stars)", *_compare_load_times(path))
            )
    return results


def _compare_load_times(path: Path) -> tuple[float, float]:
    """Return the median milliseconds to load `path` with Hexreach and with pytmx."""

    def load_with_hexreach() -> ArtPainter:
        loaded_map = load_map(path)
        return ArtPainter(loaded_map.art, loaded_map.starmap.grid)

    # Interleave the two loaders, so that background load affects both equally.
    runs = [
        (measure_ms(load_with_hexreach), measure_ms(lambda: pytmx.load_pygame(str(path))))
        for _ in range(_RUN_COUNT)
    ]
    return median(run[0] for run in runs), median(run[1] for run in runs)
