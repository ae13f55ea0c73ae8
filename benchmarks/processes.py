"""Benchmarks that need a subprocess: launch time, idle CPU use, memory and the command line."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.campaigns import BenchmarkCampaign
from benchmarks.timing import Measurement, measure_median_ms, measure_ms

_BASELINE_WINDOW_SCRIPT = """
import os, pygame, pygame_gui, pytmx
pygame.display.init(); pygame.font.init()
screen = pygame.display.set_mode((1280, 720))
pygame_gui.UIManager(screen.size).draw_ui(screen)
pygame.display.flip()
os._exit(0)
"""
_FIRST_FRAME_SCRIPT = """
import os, pygame
pygame.display.flip = lambda: os._exit(0)
from game.cli import main
main([])
"""
_IDLE_SCRIPT = """
import os, sys, threading, time
from pathlib import Path
from benchmarks.timing import open_player_session
from benchmarks.campaigns import BenchmarkCampaign
app, _ = open_player_session(BenchmarkCampaign(None, None, Path(sys.argv[1]), None))
def print_usage():
    time.sleep(3)
    cpu_start, wall_start = time.process_time(), time.monotonic()
    time.sleep(4)
    cpu_percent = 100 * (time.process_time() - cpu_start) / (time.monotonic() - wall_start)
    status = Path("/proc/self/status").read_text() if sys.platform == "linux" else "VmHWM: 0"
    print(cpu_percent, int(status.split("VmHWM:")[1].split()[0]) / 1024, flush=True)
    os._exit(0)
threading.Thread(target=print_usage).start()
app.run()
"""
_MEMORY_GROWTH_SCRIPT = """
import sys
from pathlib import Path
from benchmarks.gameplay import play_turns_in_window
from benchmarks.campaigns import BenchmarkCampaign
for _ in play_turns_in_window(BenchmarkCampaign(None, None, Path(sys.argv[1]), None), (20, 200)):
    print(int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024)
"""


def run_python(directory: Path, *arguments: str) -> str:
    """Run Python with `arguments` and a profile under `directory`, and return its standard output."""
    environment = {**os.environ, "HEXREACH_HOME": str(directory / "profile")}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, check=True, capture_output=True, text=True
    ).stdout


def measure_launch(directory: Path) -> Iterator[Measurement]:
    """Measure the time from process start to the first frame, against an empty pygame_gui window."""
    runs = [
        [
            measure_ms(partial(run_python, directory, "-c", script))
            for script in (_FIRST_FRAME_SCRIPT, _BASELINE_WINDOW_SCRIPT)
        ]
        for _ in range(7)
    ]
    median_ms, baseline_ms = map(median, zip(*runs, strict=True))
    yield Measurement("Launch to the menu", median_ms, 3 * baseline_ms, baseline_ms)


def measure_idle_usage(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure an idle window's CPU use and, on Linux, its peak resident memory."""
    output = run_python(fixture.campaign_path.parent, "-c", _IDLE_SCRIPT, str(fixture.campaign_path))
    cpu_percent, peak_mb = map(float, output.split()[-2:])
    yield Measurement(f"Idle window, {fixture.size.name}", cpu_percent, 2, unit="% of a core")
    if peak_mb:
        yield Measurement(f"Peak memory at 1080p, {fixture.size.name}", peak_mb, 250, unit="MB")


def measure_memory_growth(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure resident memory at turn 200 against turn 20. Yield nothing except on Linux."""
    if sys.platform == "linux":
        output = run_python(
            fixture.campaign_path.parent, "-c", _MEMORY_GROWTH_SCRIPT, str(fixture.campaign_path)
        )
        turn_20_mb, turn_200_mb = map(float, output.split()[-2:])
        yield Measurement(
            f"Memory at turn 200 (baseline: turn 20), {fixture.size.name}",
            turn_200_mb,
            1.1 * turn_20_mb,
            turn_20_mb,
            "MB",
        )


def measure_cli_commands(fixture: BenchmarkCampaign) -> Iterator[Measurement]:
    """Measure `hexreach new` and `hexreach map check` on `fixture`'s map."""
    directory = fixture.campaign_path.parent
    seats = ",".join(["human"] * fixture.size.empire_count)
    map_path, new_path = str(fixture.map_path), str(directory / "new.hexreach")
    for command_name, arguments in {
        "new": ["new", new_path, "--seats", seats, "--map", map_path, "--force"],
        "map check": ["map", "check", map_path, "--json"],
    }.items():
        run_command = partial(run_python, directory, "main.py", *arguments)
        yield Measurement(
            f"hexreach {command_name}, {fixture.size.name}", measure_median_ms(run_command, 3), None
        )
