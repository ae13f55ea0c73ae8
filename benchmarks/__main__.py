"""Run the benchmarks and print the results as a Markdown table."""

import argparse
import os
import secrets
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from benchmarks import (
    ai,
    battles,
    campaigns,
    conquest,
    frames,
    gameplay,
    imports,
    maps,
    panels,
    processes,
    spheres,
    wild_empires,
)
from benchmarks.campaigns import HUGE, LARGE, TYPICAL, BenchmarkCampaign, CampaignSize
from benchmarks.timing import Measurement


def _build_benchmark_groups(seed: int, directory: Path) -> dict[str, Callable[[], Iterable[Measurement]]]:
    """Return a function per group name, which yields measurements and writes its files to `directory`."""

    @cache
    def get_derek_campaign(size: CampaignSize, supply_source: str = "any") -> BenchmarkCampaign:
        return campaigns.create_derek_campaign(size, seed, directory, supply_source=supply_source)

    def create_group(
        measure: Callable[[BenchmarkCampaign], Iterable[Measurement]], *sizes: CampaignSize
    ) -> Callable[[], Iterable[Measurement]]:
        return lambda: (measurement for size in sizes for measurement in measure(get_derek_campaign(size)))

    return {
        "pan": create_group(frames.measure_panning, TYPICAL, LARGE, HUGE),
        "zoom": create_group(frames.measure_slowest_frames, TYPICAL, LARGE, HUGE),
        "projector": create_group(frames.measure_projector_frames, TYPICAL, LARGE, HUGE),
        "idle": create_group(processes.measure_idle_usage, LARGE),
        "memory": create_group(processes.measure_memory_growth, LARGE),
        "launch": lambda: processes.measure_launch(directory),
        "load": lambda: (
            Measurement(label, elapsed_ms, 2 * baseline_ms, baseline_ms)
            for label, elapsed_ms, baseline_ms in maps.measure_map_loading(seed)
        ),
        "import": lambda: imports.measure_imports(seed, directory),
        "workshop": create_group(imports.measure_map_editor, TYPICAL, LARGE),
        "click": create_group(gameplay.measure_order_clicks, TYPICAL, LARGE),
        "supply": lambda: (
            measurement
            for supply_source in ("any", "home")
            for measurement in gameplay.measure_supply_lines(get_derek_campaign(LARGE, supply_source))
        ),
        "open": create_group(gameplay.measure_campaign_open, TYPICAL),
        "commands": create_group(processes.measure_cli_commands, TYPICAL, LARGE),
        "resolve": lambda: battles.measure_auto_resolve(seed),
        "odds": lambda: battles.measure_campaign_battles(seed, directory),
        "board": lambda: battles.measure_battle_board(seed, directory),
        "computer": create_group(ai.measure_derek_turns, TYPICAL, LARGE),
        "thinking": create_group(ai.measure_frames_during_ai_turns, TYPICAL, LARGE, HUGE),
        "campaign": lambda: ai.measure_full_campaign(seed),
        "simulate": lambda: ai.measure_simulate_command(seed, directory),
        "panels": lambda: (
            measurement
            for size in (TYPICAL, LARGE)
            for fixture in (
                get_derek_campaign(size),
                wild_empires.create_campaign(size, seed, directory),
                conquest.create_campaign("maximalist", size, seed, directory),
            )
            for measurement in panels.measure_panels(fixture)
        ),
        "conquest": lambda: (
            measurement
            for size in (TYPICAL, LARGE)
            for measurement in conquest.run_benchmarks(size, seed, directory)
        ),
        "spheres": lambda: (
            measurement
            for period_count in (1, 200)
            for measurement in spheres.run_benchmarks(period_count, seed, directory)
        ),
        "wild-empires": lambda: (
            measurement
            for size in (TYPICAL, LARGE)
            for measurement in wild_empires.run_benchmarks(size, seed, directory)
        ),
    }


def _format_measurement(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    decimal_count = 2 if value < 10 else 1 if value < 100 else 0
    return f"{value:.{decimal_count}f} {unit}"


def _format_table_row(measurement: Measurement) -> str:
    label, value, target, baseline, unit = measurement
    cells = " | ".join(_format_measurement(quantity, unit) for quantity in (value, baseline, target))
    verdict = "" if target is None else "yes" if value <= target else "**no**"
    return f"| {label} | {cells} | {verdict} |"


def main() -> None:
    """Run the groups named on the command line, or all groups if none is named."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(100_000))
    parser.add_argument(
        "only", nargs="*", choices=list(_build_benchmark_groups(0, Path())), help="groups to run"
    )
    args = parser.parse_args()
    print(f"Seed {args.seed}\n\n| Work | Hexreach | Baseline | Target | Met |\n|---|--:|--:|--:|---|")
    # Use the working directory: the system's may be a RAM disk, and saves must include a real disk write.
    with TemporaryDirectory(prefix=".bench-", dir=".") as directory:
        for group_name, run_group in _build_benchmark_groups(args.seed, Path(directory).resolve()).items():
            if args.only and group_name not in args.only:
                continue
            for measurement in run_group():
                print(_format_table_row(measurement), flush=True)


main()
