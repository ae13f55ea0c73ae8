"""Parameters of the difficulty levels, tuned by self-play. No level has an advantage that a human lacks."""

from msgspec import Struct


class Level(Struct, frozen=True):
    """The decision parameters of one kind of computer player."""

    # The maximum relative error in a planet's value, and the probability that a force gets no orders.
    noise: float
    skip_probability: float
    # The troop spaces to buy at set-up. Transports are rebuilt below half of this.
    target_troop_spaces: int
    # How many bombardment phases to skip by landing early, at a cost in troops.
    skipped_bombardments: float
    # The minimum win probabilities for seeking a battle and for risking one.
    min_attack_probability: float
    min_safe_probability: float
    # The extra value of a rival's planet, as a fraction of a neutral planet's value.
    rival_planet_bonus: float
    # The fraction of a force's hull boxes that must be damaged before it returns for repair.
    repair_threshold: float
    # The troop count to load up to at a planet near rivals, and the garrison to leave when loading.
    frontier_troop_load: int
    reserve_garrison: int
    # The value, in planets per phase, of guarding an owned planet against a beatable rival.
    guard_value: float
    # The multiplier of a planet's value if a rival force is in or adjacent to its sector.
    exposed_planet_factor: float
    # The number of warship designs in the starting fleet, and the turns of income to save for a warship.
    warship_design_count: int
    saving_turns: int
    # Whether a rival's planets gain value as that rival nears victory.
    targets_leader: bool = False


LEVELS = {
    "easy": Level(
        noise=0.7,
        skip_probability=0.3,
        target_troop_spaces=1200,
        skipped_bombardments=0,
        min_attack_probability=0.8,
        min_safe_probability=0.2,
        rival_planet_bonus=0,
        repair_threshold=0.6,
        frontier_troop_load=1200,
        reserve_garrison=110,
        guard_value=0,
        exposed_planet_factor=1,
        warship_design_count=8,
        saving_turns=0,
    ),
    "normal": Level(
        noise=0.3,
        skip_probability=0.08,
        target_troop_spaces=3000,
        skipped_bombardments=3,
        min_attack_probability=0.6,
        min_safe_probability=0.3,
        rival_planet_bonus=0.2,
        repair_threshold=0.55,
        frontier_troop_load=1800,
        reserve_garrison=200,
        guard_value=0,
        exposed_planet_factor=1.05,
        warship_design_count=1,
        saving_turns=1,
    ),
    "hard": Level(
        noise=0.1,
        skip_probability=0,
        target_troop_spaces=4200,
        skipped_bombardments=3.5,
        min_attack_probability=0.67,
        min_safe_probability=0.38,
        rival_planet_bonus=1,
        repair_threshold=0.75,
        frontier_troop_load=1900,
        reserve_garrison=160,
        guard_value=0.1,
        exposed_planet_factor=1.3,
        warship_design_count=1,
        saving_turns=2,
        targets_leader=True,
    ),
    # A baseline that attacks the nearest planet regardless of threats and lands as early as possible.
    "rush": Level(
        noise=0,
        skip_probability=0,
        target_troop_spaces=4200,
        skipped_bombardments=99,
        min_attack_probability=2,
        min_safe_probability=0,
        rival_planet_bonus=0,
        repair_threshold=2,
        frontier_troop_load=4200,
        reserve_garrison=110,
        guard_value=0,
        exposed_planet_factor=1,
        warship_design_count=4,
        saving_turns=0,
    ),
}
