"""Statistics of a simulation, as charts for the terminal, the desktop application and printouts."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from statistics import median
from typing import Any

from game.engine.confidence import compute_wilson_interval
from game.engine.reports import Bar, BarChart, Page, build_house_rules_page
from game.engine.ruleset import Metric
from game.match.simulation import GameResult, Simulation
from game.text import format_count, format_list

# A home is fair if its share of wins is within this of an even share. The tolerance is capped at half
# of an even share.
FAIRNESS_TOLERANCE = 0.1
_MAX_BIN_COUNT = 8


def _build_win_rate_bar(label: str, win_count: int, game_count: int, seat: int | None = None) -> Bar:
    low, high = interval = compute_wilson_interval(win_count, game_count)
    return Bar(
        label,
        win_count / game_count,
        f"{win_count / game_count:.1%} ({low:.1%} to {high:.1%})",
        interval,
        seat,
    )


class SimulationReport:
    """Win counts, game lengths and metrics, aggregated over `results`."""

    def __init__(self, simulation: Simulation, results: Sequence[GameResult]) -> None:
        self._simulation = simulation
        self._results = results
        self.game_count = len(results)
        seats = range(len(simulation.seats))
        self.wins_by_player = [sum(result.winner == seat for result in results) for seat in seats]
        self.wins_by_home = [sum(result.winning_home == home for result in results) for home in seats]
        self.unfinished_count = sum(not result.is_finished for result in results)
        self.draw_count = self.game_count - self.unfinished_count - sum(self.wins_by_player)
        self.metrics = Counter[Metric]()
        for result in results:
            self.metrics.update(result.metrics)

    @property
    def title(self) -> str:
        starmap, title = self._simulation.starmap, self._simulation.rules.title
        if starmap is None:
            return f"{title} on fresh maps"
        return f"{title} on {starmap.name}" if starmap.stars else title

    @property
    def subtitle(self) -> str:
        return f"{format_count(self.game_count, 'game')}, seed {self._simulation.seed}"

    def to_dict(self) -> dict[str, Any]:
        """Return the statistics as the output of `simulate --json`."""
        counts: dict[str, dict[str, int]] = {}
        for metric, count in sorted(self.metrics.items()):
            counts.setdefault(metric.chart_title, {})[metric.bar_label] = count
        return {
            "rules": self._simulation.rules.key,
            "seed": self._simulation.seed,
            "games": self.game_count,
            "unfinished": self.unfinished_count,
            "draws": self.draw_count,
            "wins": self.wins_by_player,
            "wins_by_home": self.wins_by_home,
            "turns": [result.turn_count for result in self._results],
            "counts": counts,
        }

    def _build_player_chart(self) -> BarChart:
        bars = [
            _build_win_rate_bar(f"{seat.name} ({seat.kind})", win_count, self.game_count)
            for seat, win_count in zip(self._simulation.seats, self.wins_by_player, strict=True)
        ]
        undecided_text = f"{format_count(self.draw_count, 'draw')}, {self.unfinished_count:,} unfinished"
        return BarChart("Wins by player", f"Of all games, with 95% intervals. {undecided_text}.", bars)

    def _build_home_chart(self) -> BarChart:
        home_names = self._simulation.home_names
        win_count = sum(self.wins_by_player)
        if not win_count:
            return BarChart("Wins by home", "No game has been won, so nothing can be said of fairness.", [])
        even_share = 1 / len(home_names)
        tolerance = min(FAIRNESS_TOLERANCE, even_share / 2)
        bars = [
            _build_win_rate_bar(home, self.wins_by_home[seat], win_count, seat)
            for seat, home in enumerate(home_names)
        ]
        intervals = [bar.confidence_interval or (0, 1) for bar in bars]
        strong_homes = [
            home for home, (low, _) in zip(home_names, intervals, strict=True) if low > even_share + tolerance
        ]
        weak_homes = [
            home
            for home, (_, high) in zip(home_names, intervals, strict=True)
            if high < even_share - tolerance
        ]
        if strong_homes or weak_homes:
            imbalances = [
                f"too {adjective} at {format_list(names)}"
                for adjective, names in (("strong", strong_homes), ("weak", weak_homes))
                if names
            ]
            verdict = f"Unfair: {format_list(imbalances)}."
        elif len({seat.kind for seat in self._simulation.seats}) > 1:
            verdict = "Unequal players hide a home's advantage: use one level for all to judge the map."
        elif all(even_share - tolerance <= low and high <= even_share + tolerance for low, high in intervals):
            verdict = f"Fair: every home is within {tolerance * 100:.0f} points of even."
        else:
            verdict = "Too few wins yet to call it fair or unfair."
        return BarChart(
            "Wins by home",
            f"{verdict} Shares of {format_count(win_count, 'win')}, with 95% intervals. "
            f"An even share is {even_share:.0%}.",
            bars,
            even_share,
        )

    def _build_length_chart(self) -> BarChart:
        turn_counts = [result.turn_count for result in self._results if result.is_finished]
        bars = []
        turn_name = self._simulation.rules.turn_name
        note = f"No game ended within {format_count(self._simulation.max_turns, turn_name)}."
        if turn_counts:
            min_turns, max_turns = min(turn_counts), max(turn_counts)
            bin_width = ceil((max_turns - min_turns + 1) / _MAX_BIN_COUNT)
            for first_turn in range(min_turns, max_turns + 1, bin_width):
                last_turn = min(first_turn + bin_width - 1, max_turns)
                game_count = sum(first_turn <= turn_count <= last_turn for turn_count in turn_counts)
                label = (
                    f"{turn_name.title()} {first_turn}"
                    if first_turn == last_turn
                    else f"{turn_name.title()}s {first_turn} to {last_turn}"
                )
                bars.append(Bar(label, game_count, format_count(game_count, "game")))
            range_text = (
                f"{min_turns} to {max_turns} {turn_name}s, median {median(turn_counts):g}"
                if max_turns > min_turns
                else format_count(max_turns, turn_name)
            )
            note = f"Those that ended took {range_text}."
        if self.unfinished_count:
            label = f"Unfinished at {self._simulation.max_turns}"
            bars.append(Bar(label, self.unfinished_count, format_count(self.unfinished_count, "game")))
        return BarChart("Length", note, bars)

    def build_charts(self) -> list[BarChart]:
        """Return the charts of wins by home (on a fixed map), length, wins by player, and metrics."""
        bars_by_title: dict[str, list[Bar]] = {}
        for metric, count in sorted(self.metrics.items()):
            mean = count / self.game_count
            bars_by_title.setdefault(metric.chart_title, []).append(
                Bar(metric.bar_label, mean, f"{mean:,.{1 if mean >= 1 else 2}f}")
            )
        metric_charts = [
            BarChart(title, "In a game, on average.", bars) for title, bars in bars_by_title.items()
        ]
        has_comparable_homes = self._simulation.starmap and len(self.wins_by_player) > 1
        home_charts = [self._build_home_chart()] if has_comparable_homes else []
        return [*home_charts, self._build_length_chart(), self._build_player_chart(), *metric_charts]

    def build_pages(self) -> list[Page]:
        """Return a page of charts and a page of house rules."""
        rules_page = build_house_rules_page(self._simulation.rules.title, self._simulation.options)
        return [Page("Balance lab", self.subtitle, self.build_charts()), rules_page]
