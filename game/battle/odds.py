"""Monte Carlo battle odds: repeated auto-resolves against fleets sampled to match a scan."""

from collections.abc import Iterator, Mapping, Sequence

from game.battle.auto_resolve import deploy_campaign_battle, iterate_auto_resolve
from game.battle.options import BattleOptions
from game.battle.orders import DEFAULT_CAPTAIN
from game.battle.outcome import sum_points_lost
from game.battle.result import Combatant
from game.battle.state import Side
from game.engine.confidence import compute_wilson_interval
from game.engine.dice import derive_seed
from game.ships.catalog import load_starter_designs
from game.ships.designs import Design, SizeClass

MAX_TRIALS = 300
# Limits ships times trials, so that very large battles run fewer trials.
_MAX_SIMULATED_SHIPS = 12_000
_MIN_TRIALS = 10


def list_starter_warships(size: SizeClass) -> list[Design]:
    """Return the starter warships, which are public, of `size` or the nearest size that has any."""
    warships = [
        design
        for design in load_starter_designs()
        if design.armed and not design.base and design.weasel is None
    ]
    min_size_difference = min(abs(design.size_class - size) for design in warships)
    return [design for design in warships if abs(design.size_class - size) == min_size_difference]


class OddsEstimator:
    """Incrementally estimates the odds of `own_ships` against `scans`: ship counts by seat and size.

    It never receives the campaign's seed, so it cannot predict the real dice.
    """

    def __init__(
        self,
        own_ships: Sequence[Combatant],
        scans: Mapping[int, Sequence[int]],
        strike_modifiers: Mapping[int, dict[int, int]],
        options: BattleOptions,
    ) -> None:
        self.own_ships = own_ships
        self._seat = own_ships[0].seat
        self._scans = scans
        self._strike_modifiers = strike_modifiers
        self._options = options
        self._designs_by_size = [*map(list_starter_warships, SizeClass)]
        ship_count = len(own_ships) + sum(map(sum, scans.values()))
        self.target_trial_count = max(_MIN_TRIALS, min(MAX_TRIALS, _MAX_SIMULATED_SHIPS // ship_count))
        self.trial_count = self._win_count = self._total_own_losses = self._total_enemy_losses = 0
        self._trial_steps = self._run_trials()

    def run_step(self) -> None:
        """Advance by one deployment or AI decision. Do nothing once all trials are complete."""
        next(self._trial_steps, None)

    def _sample_enemies(self, seed: int) -> Iterator[Combatant]:
        for seat, counts_by_size in self._scans.items():
            for size, ship_count in enumerate(counts_by_size):
                for ship_index in range(ship_count):
                    designs = self._designs_by_size[size]
                    design = designs[derive_seed(seed, seat, size, ship_index) % len(designs)]
                    yield Combatant.from_design(design, seat)

    def _run_trials(self) -> Iterator[None]:
        seats = sorted((self._seat, *self._scans))
        while self.trial_count < self.target_trial_count:
            seed = derive_seed(self.trial_count, "odds")
            sides = [Side(seat, "", DEFAULT_CAPTAIN, self._strike_modifiers.get(seat, {})) for seat in seats]
            context = deploy_campaign_battle(
                sides, [*self.own_ships, *self._sample_enemies(seed)], self._options, seed
            )
            yield
            yield from iterate_auto_resolve(context)
            self.trial_count += 1
            self._win_count += context.battle.held_by == self._seat
            self._total_own_losses += sum_points_lost(context.battle, self._seat)
            self._total_enemy_losses += sum(sum_points_lost(context.battle, seat) for seat in self._scans)

    @property
    def win_probability(self) -> float:
        """The fraction of completed trials in which `own_ships` held the field."""
        return self._win_count / self.trial_count

    @property
    def confidence_interval(self) -> tuple[float, float]:
        return compute_wilson_interval(self._win_count, self.trial_count)

    @property
    def mean_own_losses(self) -> float:
        """The mean points of own ships destroyed or captured per trial."""
        return self._total_own_losses / self.trial_count

    @property
    def mean_enemy_losses(self) -> float:
        return self._total_enemy_losses / self.trial_count
