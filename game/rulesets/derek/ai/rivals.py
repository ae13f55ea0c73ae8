"""Estimates of the position, power and next move of rival forces."""

from collections import Counter
from typing import NamedTuple

from game.maps.hexes import HexIndex
from game.rulesets.derek.ai.estimate import estimate_scanned_power, estimate_ship_power
from game.rulesets.derek.empire import Scan
from game.rulesets.derek.view import SeatView

# The probability that a force moves to a hex in range: if its seat owns the hex, and if not.
_GUARD_PROBABILITY, _ATTACK_PROBABILITY = 0.4, 0.92
# The fraction of a force's power that is expected in any one hex.
_COMMITTED_FRACTION = 0.43
# With hidden fleets, the probability of a force at a rival's system or at a recent sighting.
_HIDDEN_FORCE_PROBABILITY = 0.6


class Force(NamedTuple):
    """A rival force, with its estimated `power` and the `probability` that it is at `hex_index`."""

    hex_index: HexIndex
    seat: int
    power: float
    probability: float = 1
    is_withdrawing: bool = False


class Threat(NamedTuple):
    """The probability of rivals in a hex after this turn's moves, their power, and their main seat."""

    probability: float
    power: float
    seat: int


NO_THREAT = Threat(0, 0, -1)


def estimate_forces(view: SeatView, uses_previous_scans: bool) -> list[Force]:
    """Return the rival forces that were sighted recently or, with hidden fleets, are presumed."""
    own_empire = view.own_empire
    are_fleets_hidden = view.options.fleets_seen == "hidden"
    sightings = [
        (hex_index, presence)
        for hex_index, presences in view.presence.items()
        for presence in presences
        if presence.seat != own_empire.seat
        and (not presence.last_seen or presence.last_seen >= view.turn - 1)
    ]
    own_power = max(
        sum(estimate_ship_power(own_empire, ship) for ship in own_empire.list_active_ships()),
        view.options.budget / 2,
    )
    system_counts = Counter(view.owners.values())
    sighting_counts = Counter(presence.seat for _, presence in sightings)

    def estimate_unscanned_power(seat: int) -> float:
        """Return a force's power, assuming that `seat` has our power per system, evenly distributed."""
        size_ratio = (system_counts[seat] + 10) / (system_counts[own_empire.seat] + 10)
        hidden_force_count = system_counts[seat] * _HIDDEN_FORCE_PROBABILITY if are_fleets_hidden else 0
        return own_power * size_ratio / max(sighting_counts[seat], 2, hidden_force_count)

    forces = []
    for hex_index, presence in sightings:
        scans = own_empire.last_turns_scans.get(hex_index, ()) if uses_previous_scans else ()
        scan = next((scan for scan in scans if scan.seat == presence.seat), Scan(presence.seat, ()))
        scanned_power = estimate_scanned_power(presence.classes or scan.classes, view.options)
        power = scanned_power or estimate_unscanned_power(presence.seat)
        probability = _HIDDEN_FORCE_PROBABILITY if presence.last_seen else 1
        forces.append(Force(hex_index, presence.seat, power, probability, scan.retreated))
    if are_fleets_hidden:
        known_hexes = {fleet.hex_index for fleet in own_empire.fleets} | {force.hex_index for force in forces}
        forces += [
            Force(hex_index, owner, estimate_unscanned_power(owner), _HIDDEN_FORCE_PROBABILITY)
            for hex_index, owner in view.owners.items()
            if owner != own_empire.seat and hex_index not in known_hexes
        ]
    return forces


def estimate_threats(view: SeatView, forces: list[Force]) -> dict[HexIndex, Threat]:
    """Return the combined threat of `forces` to each hex within one jump of any of them."""
    threats: dict[HexIndex, Threat] = {}
    for force in forces:
        committed_power = force.power * _COMMITTED_FRACTION
        for hex_index in (force.hex_index, *view.lanes.get_neighbors(force.hex_index)):
            is_force_owner = view.owners.get(hex_index) == force.seat
            if force.is_withdrawing and (hex_index == force.hex_index or not is_force_owner):
                continue
            probability, other_power, seat = threats.get(hex_index, NO_THREAT)
            move_probability = _GUARD_PROBABILITY if is_force_owner else _ATTACK_PROBABILITY
            probability += (1 - probability) * force.probability * move_probability
            main_seat = force.seat if committed_power > other_power else seat
            threats[hex_index] = Threat(probability, other_power + committed_power, main_seat)
    return threats
