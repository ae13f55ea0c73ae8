"""The combat rules. Each shot's hit probability is computed exactly from its dice, then sampled."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct, field

from game.engine.events import Event
from game.rulesets.conquest.parts.research import RandomSource, compute_min_sum_probability, roll_d6
from game.rulesets.conquest.parts.shot_dice import (
    Attempt,
    OpposedRule,
    ShotResult,
    ShotRule,
    TableRule,
    draw_attempts,
)
from game.rulesets.conquest.parts.volleys import Volley, VolleyRecorder
from game.rulesets.conquest.rule_data import RULE_DATA, Rating, Unit, Units

# The only key of `Side.target_overrides` in dice pool combat.
LOSSES_KEY = "losses"
# A ship with at least this hit probability fires alone, and so draws no extra return fire.
_MIN_SOLO_HIT_PROBABILITY = 0.15
# One unit: its kind, and its index in `Side.steps[kind]`.
type UnitRef = tuple[str, int]


class Side(Struct):
    """The units and targeting choices of one side of a battle."""

    seat: int
    # The remaining steps of each unit, by kind.
    steps: dict[str, list[int]]
    # 1 with improved weaponry, or the SPACE or GROUND level with research tracks.
    tech_level: int = field(default=0, name="edge")
    # Maps an own unit kind to the enemy kind to fire at, or `LOSSES_KEY` to the own kind to lose first.
    target_overrides: dict[str, str] = field(default={}, name="aims")
    lost: Units = {}
    just_lost: Units = {}
    # The dice that this side rolled in the latest round, for the battle panel.
    volleys: list[Event] = []

    @property
    def units(self) -> Units:
        return {kind: len(steps) for kind, steps in self.steps.items()}


class Shot(NamedTuple):
    """One attack on `target`, by a single ship or a gang."""

    shooters: tuple[UnitRef, ...]
    target: UnitRef
    hit_probability: float
    # The probability that the shooter is hit instead.
    backfire_probability: float = 0
    # The modifier of a return shot at a gang; None for any other shot.
    return_fire_modifier: int | None = None


class Gang(NamedTuple):
    """Ships that fire as one, with the probabilities of a `Shot`. A ship firing alone has size 1."""

    size: int
    hit_probability: float
    backfire_probability: float


class Combat(ABC):
    """The rules for resolving one round of a battle."""

    # Whether colonies are taken by troops, and not by warships.
    uses_troops = False

    def __init__(self, units: dict[str, Unit]) -> None:
        self.units = units

    def create_side(self, seat: int, units: Units, tech_level: int = 0) -> Side:
        """Return a side for `seat` with `units` at full strength."""
        return Side(
            seat,
            {kind: [self.units[kind].steps] * count for kind, count in units.items() if count},
            tech_level,
        )

    @abstractmethod
    def compute_expected_hits(self, side: Side, enemy: Side, is_attacking: bool) -> float:
        """Return the expected number of hits by `side` on `enemy` in one round."""

    @abstractmethod
    def _exchange_fire(
        self, attacker: Side, defender: Side, random_float: RandomSource, recorder: VolleyRecorder | None
    ) -> None:
        """Subtract the steps that both sides lose, without removing destroyed units."""

    @abstractmethod
    def get_target_choices(self, side: Side, enemy: Side) -> dict[str, dict[str, str]]:
        """Return the valid values, with labels, for each key of `side.target_overrides`."""

    @abstractmethod
    def format_unit_stats(self, kind: str) -> str:
        """Return the combat values of unit `kind` as text."""

    def resolve_round(
        self,
        attacker: Side,
        defender: Side,
        random_float: RandomSource,
        recorder: VolleyRecorder | None = None,
    ) -> None:
        """Exchange fire, remove the destroyed units, and record the losses. `recorder` receives the dice."""
        self._exchange_fire(attacker, defender, random_float, recorder)
        for side in (attacker, defender):
            previous_units = Counter(side.units)
            surviving_steps = {
                kind: sorted(step_count for step_count in steps if step_count > 0)
                for kind, steps in side.steps.items()
            }
            side.steps = {kind: steps for kind, steps in surviving_steps.items() if steps}
            side.just_lost = dict(previous_units - Counter(side.units))
            side.lost = dict(Counter(side.lost) + Counter(side.just_lost))


def _can_reroll(shooter: str) -> bool:
    """Return whether improved weaponry lets `shooter` reroll. A shield has a second shot instead."""
    return shooter != "shield"


class TargetedCombat(Combat):
    """Combat in which each ship selects its target before any shot is resolved."""

    allows_gangs = False

    @abstractmethod
    def _compute_rank_probabilities(
        self, shooter_rank: int, target_rank: int, bonus: int
    ) -> tuple[float, float]:
        """Return the probabilities of a hit and of a backfire, for the two ranks."""

    @abstractmethod
    def _get_shot_rule(self, shooter_rank: int, target_rank: int, bonus: int) -> ShotRule:
        """Return the dice whose probabilities `_compute_rank_probabilities` gives."""

    def record_shot(
        self, recorder: VolleyRecorder, side: Side, shot: Shot, result: ShotResult, target_name: str = ""
    ) -> None:
        """Give `recorder` dice for the `shot` of `side` that ended in `result`.

        `target_name` replaces the name of the target's kind. A shot that can only miss has no dice.
        """
        if not (shot.hit_probability or shot.backfire_probability):
            return
        shooter, target = shot.shooters[-1][0], shot.target[0]
        ranks = self.units[shooter].rank, self.units[target].rank
        gang_bonus = len(shot.shooters) - 1
        modifier = shot.return_fire_modifier or 0
        subject = f"{shooter}s"
        if gang_bonus:
            is_mixed = shot.shooters[0][0] != shooter
            subject = f"gangs of {len(shot.shooters)} {'mixed ships' if is_mixed else subject}"
        verb = "at" if shot.return_fire_modifier is None else "replying to"
        description = (
            f"{subject} {verb} {target_name or f'{target}s'}, {self._get_shot_rule(*ranks, gang_bonus)}"
        )
        attempts = draw_attempts(
            self._get_shot_rule(*ranks, gang_bonus + modifier),
            result,
            has_reroll=side.tech_level > 0 and _can_reroll(shooter),
            ignores_backfire=not shot.backfire_probability,
            random_float=recorder.face_source,
        )
        for attempt_index, attempt in enumerate(attempts):
            recorder.record_attempt(Volley(side.seat, description, attempt_index > 0), attempt, modifier)

    def compute_shot_probabilities(
        self, shooter: str, target: str, tech_level: int, bonus: int = 0
    ) -> tuple[float, float]:
        """Return the hit and backfire probabilities of unit kind `shooter` against `target`.

        With improved weaponry (a nonzero `tech_level`), a miss is rolled again.
        """
        hit_probability, backfire_probability = self._compute_rank_probabilities(
            self.units[shooter].rank, self.units[target].rank, bonus
        )
        has_reroll = tech_level and _can_reroll(shooter)
        reroll_probability = 1 - hit_probability - backfire_probability if has_reroll else 0
        return hit_probability * (1 + reroll_probability), backfire_probability * (1 + reroll_probability)

    def _list_guns(self, side: Side) -> list[UnitRef]:
        """Return one entry for each shot that `side` has, in descending order of rank."""
        kinds = sorted(
            (kind for kind in side.steps if self.units[kind].rank), key=lambda kind: -self.units[kind].rank
        )
        return [
            (kind, unit_index)
            for kind in kinds
            for unit_index in range(len(side.steps[kind]))
            for _ in range(2 if kind == "shield" else 1)
        ]

    def _select_gang(self, guns: Sequence[UnitRef], start_index: int, target: str, tech_level: int) -> Gang:
        """Return the gang beginning at `guns[start_index]` with the most hits per ship on `target`."""
        shooter = guns[start_index][0]
        best_gang = Gang(1, *self.compute_shot_probabilities(shooter, target, tech_level))
        if (
            not self.allows_gangs
            or self.compute_shot_probabilities(shooter, target, 0)[0] >= _MIN_SOLO_HIT_PROBABILITY
        ):
            return best_gang
        for size in range(2, len(guns) - start_index + 1):
            # From this size on, even a certain hit is no better per ship.
            if 1 / size <= best_gang.hit_probability / best_gang.size:
                break
            weakest_kind = guns[start_index + size - 1][0]
            gang = Gang(size, *self.compute_shot_probabilities(weakest_kind, target, tech_level, size - 1))
            if gang.hit_probability / size > best_gang.hit_probability / best_gang.size:
                best_gang = gang
        return best_gang

    def _plan_shots(self, side: Side, enemy: Side) -> list[Shot]:
        """Assign each gun greedily to the target with the most expected damage, given earlier shots."""
        guns = self._list_guns(side)
        # The steps that each enemy unit is expected to have after the shots planned so far.
        expected_steps = {kind: [*map(float, steps)] for kind, steps in enemy.steps.items()}
        step_values = {
            kind: self.units[kind].price * (1 if self.units[kind].rank else 0.05) / self.units[kind].steps
            for kind in expected_steps
        }
        target_indexes = dict.fromkeys(expected_steps, 0)
        shots = []
        gun_index = 0
        while gun_index < len(guns) and expected_steps:
            shooter = guns[gun_index][0]
            override = side.target_overrides.get(shooter)
            candidates = []
            for kind in [override] if override in expected_steps else expected_steps:
                remaining_steps = min(1, expected_steps[kind][target_indexes[kind]])
                # No gang forms against a target that earlier shots are certain to destroy.
                if remaining_steps:
                    gang = self._select_gang(guns, gun_index, kind, side.tech_level)
                else:
                    gang = Gang(1, *self.compute_shot_probabilities(shooter, kind, side.tech_level))
                value_per_gun = gang.hit_probability * remaining_steps * step_values[kind] / gang.size
                # On equal value, the smaller gang wins.
                candidates.append((value_per_gun, -gang.size, kind, gang))
            _, _, kind, gang = max(candidates)
            target_index = target_indexes[kind]
            if gang.hit_probability > 0:
                shooters = tuple(guns[gun_index : gun_index + gang.size])
                shots.append(
                    Shot(shooters, (kind, target_index), gang.hit_probability, gang.backfire_probability)
                )
            gun_index += gang.size
            target_steps = expected_steps[kind]
            target_steps[target_index] -= gang.hit_probability * min(1, target_steps[target_index])
            if target_steps[target_index] < 1:
                target_indexes[kind] = (target_index + 1) % len(target_steps)
        return shots

    def _add_return_fire(self, side: Side, shots: list[Shot], incoming_shots: list[Shot]) -> list[Shot]:
        """Return `shots`, adjusted for any return fire by `side` against `incoming_shots`."""
        return shots

    def compute_expected_hits(self, side: Side, enemy: Side, is_attacking: bool) -> float:
        return sum(shot.hit_probability for shot in self._plan_shots(side, enemy))

    def _exchange_fire(
        self, attacker: Side, defender: Side, random_float: RandomSource, recorder: VolleyRecorder | None
    ) -> None:
        attacker_shots = self._plan_shots(attacker, defender)
        defender_shots = self._plan_shots(defender, attacker)
        for side, enemy, shots, incoming_shots in (
            (attacker, defender, attacker_shots, defender_shots),
            (defender, attacker, defender_shots, attacker_shots),
        ):
            for shot in self._add_return_fire(side, shots, incoming_shots):
                roll = random_float()
                if roll < shot.hit_probability:
                    result = ShotResult.HIT
                    kind, unit_index = shot.target
                    enemy.steps[kind][unit_index] -= 1
                elif roll < shot.hit_probability + shot.backfire_probability:
                    result = ShotResult.BACKFIRE
                    kind, unit_index = shot.shooters[-1]
                    side.steps[kind][unit_index] -= 1
                else:
                    result = ShotResult.MISS
                if recorder:
                    self.record_shot(recorder, side, shot, result)

    def get_target_choices(self, side: Side, enemy: Side) -> dict[str, dict[str, str]]:
        guns = self._list_guns(side)

        def format_label(kind: str, target: str) -> str:
            gang = self._select_gang(guns, guns.index((kind, 0)), target, side.tech_level)
            suffix = f" per {gang.size}" if gang.size > 1 else ""
            return f"{target} {gang.hit_probability:.0%}{suffix}"

        return {
            kind: {target: format_label(kind, target) for target in enemy.steps}
            for kind in side.steps
            if self.units[kind].rank
        }


class TableCombat(TargetedCombat):
    """Combat by a table of kill probabilities, indexed by the ranks of shooter and target."""

    def __init__(self, units: dict[str, Unit], kill_table: list[list[float]]) -> None:
        super().__init__(units)
        self._kill_table = kill_table

    def _compute_rank_probabilities(
        self, shooter_rank: int, target_rank: int, bonus: int
    ) -> tuple[float, float]:
        return self._kill_table[shooter_rank][target_rank] / 6, 0

    def _get_shot_rule(self, shooter_rank: int, target_rank: int, bonus: int) -> ShotRule:
        return TableRule(self._kill_table[shooter_rank][target_rank])

    def format_unit_stats(self, kind: str) -> str:
        rank = self.units[kind].rank
        if not rank:
            return "Unarmed"
        target_labels = "the unarmed", "corvettes", "fighters", "death stars"
        kill_chances = zip(self._kill_table[rank], target_labels, strict=True)
        return "Kills " + ", ".join(f"{label} {sixths / 6:.0%}" for sixths, label in kill_chances)


@cache
def compute_win_probability(attack: Rating, defense: Rating) -> float:
    """Return the probability that a roll of `attack` exceeds a roll of `defense`.

    A die's face and 7 minus that face are equally likely, so the difference reduces to one sum of dice.
    """
    return compute_min_sum_probability(
        attack.dice_count + defense.dice_count,
        7 * defense.dice_count + defense.modifier - attack.modifier + 1,
    )


def add_rating_bonus(rating: Rating, bonus: int) -> Rating:
    """Return `rating` with `bonus` added to its modifier.

    A gang uses its weakest ship's rating plus 1 for each other ship. Declining return fire subtracts 1 for
    each earlier shot.
    """
    return Rating(rating.dice_count, rating.modifier + bonus)


class OpposedCombat(TargetedCombat):
    """Combat in which an attack roll must exceed the target's fixed or rolled defense."""

    allows_gangs = True

    def __init__(
        self, units: dict[str, Unit], defense_ratings: Sequence[Rating], has_declining_return_fire: bool
    ) -> None:
        super().__init__(units)
        self._defense_ratings = defense_ratings
        self._has_declining_return_fire = has_declining_return_fire

    def _compute_rank_probabilities(
        self, shooter_rank: int, target_rank: int, bonus: int
    ) -> tuple[float, float]:
        attack = add_rating_bonus(RULE_DATA.attack[shooter_rank], bonus)
        return compute_win_probability(attack, self._defense_ratings[target_rank]), 0

    def _get_shot_rule(self, shooter_rank: int, target_rank: int, bonus: int) -> ShotRule:
        attack = add_rating_bonus(RULE_DATA.attack[shooter_rank], bonus)
        return OpposedRule(attack, self._defense_ratings[target_rank])

    def list_return_fire_modifiers(self, attacker_count: int) -> list[int]:
        """Return the modifier of each return shot at a gang of `attacker_count` ships."""
        return [-index if self._has_declining_return_fire else 0 for index in range(attacker_count)]

    def _add_return_fire(self, side: Side, shots: list[Shot], incoming_shots: list[Shot]) -> list[Shot]:
        """Replace the solo shot of each ship that a gang attacks with a shot at each gang member."""
        gangs: dict[UnitRef, list[UnitRef]] = {}
        for shot in incoming_shots:
            if len(shot.shooters) > 1 and self.units[shot.target[0]].rank:
                gangs.setdefault(shot.target, []).extend(shot.shooters)
        retained_shots = [shot for shot in shots if len(shot.shooters) > 1 or shot.shooters[0] not in gangs]
        return_shots = [
            Shot(
                (ship,),
                target,
                self.compute_shot_probabilities(ship[0], target[0], side.tech_level, bonus)[0],
                return_fire_modifier=bonus,
            )
            for ship, gang in gangs.items()
            for target, bonus in zip(gang, self.list_return_fire_modifiers(len(gang)), strict=True)
        ]
        return retained_shots + return_shots

    def format_unit_stats(self, kind: str) -> str:
        unit = self.units[kind]
        attack_text = f"Attack {RULE_DATA.attack[unit.rank]}" if unit.rank else "Unarmed"
        steps_text = f", {unit.steps} steps" if unit.steps > 1 else ""
        return f"{attack_text}, defence {self._defense_ratings[unit.rank]}{steps_text}"


class OneRatingCombat(OpposedCombat):
    """Combat in which both ships roll their attack rating, and the lower roll is hit."""

    def _compute_rank_probabilities(
        self, shooter_rank: int, target_rank: int, bonus: int
    ) -> tuple[float, float]:
        shooter_rating = add_rating_bonus(RULE_DATA.attack[shooter_rank], bonus)
        target_rating = RULE_DATA.attack[target_rank]
        backfire_probability = compute_win_probability(target_rating, shooter_rating) if target_rank else 0.0
        return compute_win_probability(shooter_rating, target_rating), backfire_probability

    def _get_shot_rule(self, shooter_rank: int, target_rank: int, bonus: int) -> ShotRule:
        attack = add_rating_bonus(RULE_DATA.attack[shooter_rank], bonus)
        return OpposedRule(attack, RULE_DATA.attack[target_rank], can_backfire=target_rank > 0)


def get_hit_threshold(side: Side, enemy: Side) -> int:
    """Return the minimum die roll with which `side` hits `enemy` in dice pool combat."""
    return max(2, 6 - max(0, side.tech_level - enemy.tech_level))


class DicePoolCombat(Combat):
    """Combat in which each side rolls all its dice at once, and the enemy allocates the hits."""

    uses_troops = True

    def count_dice(self, side: Side, is_attacking: bool) -> int:
        """Return the number of dice that `side` rolls in a round."""
        return sum(
            (self.units[kind].attack if is_attacking else self.units[kind].defence) * count
            for kind, count in side.units.items()
        )

    def compute_expected_hits(self, side: Side, enemy: Side, is_attacking: bool) -> float:
        return self.count_dice(side, is_attacking) * (7 - get_hit_threshold(side, enemy)) / 6

    def _apply_hits(self, side: Side, hit_count: int) -> None:
        """Allocate `hit_count` hits to `side`.

        Shields are lost first, then steps that destroy no unit, then the chosen kind, then the cheapest.
        """
        loss_order = sorted(
            side.steps,
            key=lambda kind: (kind != side.target_overrides.get(LOSSES_KEY), self.units[kind].price),
        )
        passes = [("shield", 0), *((kind, 1) for kind in loss_order), *((kind, 0) for kind in loss_order)]
        for kind, min_steps in passes:
            for unit_index, step_count in enumerate(side.steps.get(kind, ())):
                lost_steps = max(0, min(hit_count, step_count - min_steps))
                side.steps[kind][unit_index] -= lost_steps
                hit_count -= lost_steps

    def _roll_pool(
        self,
        side: Side,
        enemy: Side,
        is_attacking: bool,
        random_float: RandomSource,
        recorder: VolleyRecorder | None,
    ) -> int:
        """Roll all the dice of `side`, and return the number of hits."""
        threshold = get_hit_threshold(side, enemy)
        faces = [roll_d6(random_float) for _ in range(self.count_dice(side, is_attacking))]
        if recorder:
            threshold_text = "a 6" if threshold == 6 else f"{threshold} or more"
            volley = Volley(
                side.seat, f"{'attack' if is_attacking else 'defence'} dice, needing {threshold_text}"
            )
            for face in faces:
                result = ShotResult.HIT if face >= threshold else ShotResult.MISS
                recorder.record_attempt(volley, Attempt(result, (face,)))
        return sum(face >= threshold for face in faces)

    def _exchange_fire(
        self, attacker: Side, defender: Side, random_float: RandomSource, recorder: VolleyRecorder | None
    ) -> None:
        attacker_hits = self._roll_pool(attacker, defender, True, random_float, recorder)
        defender_hits = self._roll_pool(defender, attacker, False, random_float, recorder)
        self._apply_hits(defender, attacker_hits)
        self._apply_hits(attacker, defender_hits)

    def get_target_choices(self, side: Side, enemy: Side) -> dict[str, dict[str, str]]:
        return {LOSSES_KEY: {kind: kind for kind in side.steps if kind != "shield"}}

    def format_unit_stats(self, kind: str) -> str:
        unit = self.units[kind]
        text = f"Attack dice {unit.attack}, defence dice {unit.defence}, steps {unit.steps}"
        if unit.carries:
            text += f", {'carries' if unit.carries > 0 else 'takes up'} {abs(unit.carries)}"
        return text
