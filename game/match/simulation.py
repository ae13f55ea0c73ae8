"""Parallel computer-only games. Each result depends only on the seed and the game's index."""

import math
import multiprocessing
import os
import signal
import time
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from msgspec import Struct

from game.engine.dice import derive_seed
from game.engine.events import PUBLIC, REFEREE, Viewer
from game.engine.ruleset import MatchStatus, Metric, Ruleset, SelfPlaying
from game.engine.seats import HUMAN, Seat
from game.errors import require
from game.maps.generator import compute_default_map_size, generate_starmap
from game.maps.starmap import Starmap
from game.match.seats import find_pending_computer

DEFAULT_MAX_TURNS = 200
# A shorter workload would finish before worker processes could start.
_MIN_PARALLEL_SECONDS = 0.3


class GameResult(NamedTuple):
    """The outcome and metrics of one simulated game."""

    turn_count: int
    is_finished: bool
    metrics: Counter[Metric]
    # The index of the winner's home, and the winner's index in `Simulation.seats`.
    # Both are None for a draw or an unfinished game.
    winning_home: int | None
    winner: int | None


def run_to_completion(
    rules: SelfPlaying,
    get_status: Callable[[], MatchStatus],
    get_view: Callable[[Viewer], Any],
    submit_command: Callable[[Viewer, Struct], object],
    max_turns: int,
) -> GameResult:
    """Submit the commands that `rules` chooses until the game ends or exceeds `max_turns`."""
    metrics = Counter[Metric]()
    status = get_status()
    while not status.is_over and status.turn <= max_turns:
        viewer = find_pending_computer(status) or PUBLIC
        turn = status.turn
        submit_command(viewer, rules.choose_command(get_view(viewer)))
        if (status := get_status()).is_over or status.turn != turn:
            metrics.update(rules.collect_metrics(get_view(REFEREE)))
    is_finished = status.is_over and status.turn <= max_turns
    winner = status.winners[0] if is_finished and len(status.winners) == 1 else None
    return GameResult(min(status.turn, max_turns), is_finished, metrics, winner, winner)


def count_cpu_cores() -> int:
    """Return the number of CPU cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _configure_worker_signals() -> None:
    """Leave Ctrl+C to the parent, and reset SIGTERM so that no inherited handler blocks termination."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


class Simulation:
    """A reproducible series of games between computer `seats`."""

    def __init__(
        self,
        rules: Ruleset[Any, Any],
        starmap: Starmap | None,
        seats: tuple[Seat, ...],
        options: Struct,
        seed: int,
        max_turns: int = DEFAULT_MAX_TURNS,
    ) -> None:
        """If `starmap` is None, a new map is generated for each full rotation of the seats."""
        require(
            all(seat.kind != HUMAN for seat in seats),
            "Every seat must be the computer's: "
            f"{', '.join(kind for kind in rules.seat_kinds if kind != HUMAN)}.",
        )
        assert isinstance(rules, SelfPlaying)
        self.rules: Ruleset[Any, Any] = rules
        self.ai: SelfPlaying = rules
        self.starmap, self.seats = starmap, seats
        self.options = rules.get_simulation_options(options)
        self.seed, self.max_turns = seed, max_turns
        self._cached_starmap: tuple[int, Starmap] | None = None
        # Creating one state here raises any UserError that every game would raise.
        first_starmap = self.get_starmap(0)
        first_state, _ = rules.create_state(first_starmap, seats, options, seed)
        self.home_names = rules.get_home_names(first_starmap, first_state)

    def derive_game_seed(self, game_index: int) -> int:
        """Return the dice seed of the game `game_index`."""
        return derive_seed(self.seed, "game", game_index)

    def get_starmap(self, game_index: int) -> Starmap:
        """Return the fixed map, or else the generated map of the game `game_index`."""
        player_count = len(self.seats)
        jump_range = self.rules.get_jump_range(self.options)
        seed = derive_seed(self.seed, "map", game_index // len(self.seats)) % 2**31
        if self.starmap:
            return self.starmap
        if not self._cached_starmap or self._cached_starmap[0] != seed:
            map_size = compute_default_map_size(player_count, jump_range)
            self._cached_starmap = seed, generate_starmap(*map_size, player_count, seed, jump_range)
        return self._cached_starmap[1]

    def play_game(self, game_index: int) -> GameResult:
        """Play one game, with the seats rotated among the homes by `game_index`."""
        rules = self.rules
        starmap = self.get_starmap(game_index)
        seat_offset = game_index % len(self.seats)
        seats = self.seats[seat_offset:] + self.seats[:seat_offset]
        state, _ = rules.create_state(starmap, seats, self.options, self.derive_game_seed(game_index))
        result = run_to_completion(
            self.ai,
            lambda: rules.get_status(state),
            lambda viewer: rules.build_view(starmap, state, viewer),
            lambda viewer, command: rules.apply_command(starmap, state, viewer, command),
            self.max_turns,
        )
        if result.winning_home is None:
            return result
        return result._replace(winner=(result.winning_home + seat_offset) % len(seats))

    def _play_batch(self, game_indexes: range) -> list[GameResult]:
        return [*map(self.play_game, game_indexes)]

    def run_games(self, game_count: int) -> Generator[GameResult]:
        """Yield `game_count` results in order. Short workloads run in this process, without workers."""
        completed_count = 0
        seconds_per_game = math.inf if self.rules.get_jump_range(self.options) else 0.0
        while completed_count < game_count and (
            count_cpu_cores() == 1
            or game_count == 1
            or seconds_per_game * (game_count - completed_count) < _MIN_PARALLEL_SECONDS
        ):
            start_time = time.perf_counter()
            yield self.play_game(completed_count)
            # Ignore the duration of the first game, which includes lazy imports.
            seconds_per_game = time.perf_counter() - start_time if completed_count else 0.0
            completed_count += 1
        if completed_count < game_count:
            yield from filter(None, self.run_in_parallel(range(completed_count, game_count)))

    def run_in_parallel(
        self, game_indexes: range, timeout_seconds: float | None = None
    ) -> Generator[GameResult | None]:
        """Yield the results of `game_indexes` in order, from worker processes.

        Yield None whenever `timeout_seconds` pass without a result. Close the generator to stop the workers.
        """
        batch_size = max(1, min(20, len(game_indexes) // (50 * count_cpu_cores())))
        # The desktop application, which passes a timeout, cannot safely be forked.
        context = multiprocessing.get_context(None if timeout_seconds is None else "spawn")
        with context.Pool(min(count_cpu_cores(), len(game_indexes), 61), _configure_worker_signals) as pool:
            batches = (
                game_indexes[start : start + batch_size] for start in range(0, len(game_indexes), batch_size)
            )
            results = pool.imap(self._play_batch, batches)
            while True:
                try:
                    yield from results.next(timeout_seconds)
                except multiprocessing.TimeoutError:
                    yield None
                except StopIteration:
                    pool.close()
                    pool.join()
                    return
