"""A computer player's moves. Transports travel with warships, and small forces join the largest."""

from collections.abc import Iterator
from math import ceil

from game.maps.hexes import HexIndex
from game.rulesets.wild_empires import bombardment, invasion
from game.rulesets.wild_empires.ai.situation import Situation
from game.rulesets.wild_empires.commands import Order
from game.rulesets.wild_empires.empire import Ship, count_hull_boxes, count_troops
from game.rulesets.wild_empires.movement import (
    LoadTroops,
    Move,
    build_predecessor_map,
    compute_load_range,
    list_destinations,
    reconstruct_route,
)
from game.rulesets.wild_empires.state import PHASES_PER_TURN
from game.rulesets.wild_empires.transfers import AcceptPlanet

# A garrison may be reduced to `_MIN_GARRISON` so that a force leaves with `_MIN_LANDING_TROOPS`.
_MIN_GARRISON = 20
_MIN_LANDING_TROOPS = 300
# A force with at most this fraction of the largest force's power joins the largest force.
_MIN_INDEPENDENT_POWER_RATIO = 0.4
# The value, in planets, of destroying enemy power equal to the force's own.
_BATTLE_VALUE_WEIGHT = 3
_MAX_SEARCHED_SECTORS = 120


class _ForcePlanner:
    """Chooses this phase's move for the `ships` at `hex_index`."""

    def __init__(self, situation: Situation, hex_index: HexIndex, ships: list[Ship]) -> None:
        self._situation = situation
        self._view = situation.view
        self.hex_index = hex_index
        self.ships = ships
        self.power = situation.compute_power(ships)
        self._troop_spaces = situation.own_empire.count_troop_spaces(ships)
        self._unsafe_hexes = situation.find_unsafe_hexes(self.power)
        self._predecessors = build_predecessor_map(
            situation.view, hex_index, self._unsafe_hexes | situation.rival_power_by_hex.keys()
        )
        self._distances = {hex_index: 0}
        for sector, predecessor in list(self._predecessors.items())[1:_MAX_SEARCHED_SECTORS]:
            self._distances[sector] = self._distances[predecessor] + 1
        self._safe_hexes = [sector for sector in self._distances if sector not in self._unsafe_hexes]

    def get_next_hex(self, end: HexIndex) -> HexIndex:
        """Return the first sector of the route to `end`, or the current sector if it is `end`."""
        return next(iter(reconstruct_route(self._predecessors, end)), self.hex_index)

    def _estimate_siege_phases(self, hex_index: HexIndex, attack_dice: int, troop_count: int) -> float | None:
        """Return the phases needed to capture `hex_index`, or None if the force cannot capture it."""
        view, level = self._view, self._situation.level
        defender_count = view.troops[hex_index]
        loss_ratio = invasion.get_loss_ratio(view, hex_index)
        casualties_per_phase = bombardment.compute_casualties(
            view, hex_index, attack_dice * bombardment.compute_hit_probability(view, hex_index)
        )
        landing_threshold = min(
            (troop_count - 1) // loss_ratio,
            bombardment.DUG_IN_TROOPS + casualties_per_phase * level.skipped_bombardments,
        )
        if defender_count <= landing_threshold:
            return 1
        # Planets grow by up to 25 troops a phase.
        if casualties_per_phase > 40 and landing_threshold >= bombardment.DUG_IN_TROOPS:
            return ceil((defender_count - landing_threshold) / (casualties_per_phase - 12))
        return None

    def _score_invasion_targets(self) -> Iterator[tuple[float, HexIndex]]:
        """Yield (value per phase, destination) for each safe planet that the force could attack.

        If the force needs more troops, the destination is the best depot: an owned planet with spare troops.
        """
        view, situation = self._view, self._situation
        own_empire = situation.own_empire
        attack_dice = sum(bombardment.count_attack_dice(own_empire, ship) for ship in self.ships)
        troop_count = count_troops(self.ships)
        free_spaces = self._troop_spaces - troop_count
        depots = [
            (min(spare_troops, free_spaces), hex_index)
            for hex_index in self._safe_hexes
            if view.is_own_planet(hex_index)
            and hex_index != self.hex_index
            and (spare_troops := view.get_garrison(hex_index) - _MIN_GARRISON) > 0
        ]
        best_depot = max(
            depots, key=lambda depot: min(depot[0], 900) / (1 + self._distances[depot[1]]), default=None
        )
        for hex_index in self._safe_hexes:
            if hex_index not in view.classes or view.is_own_planet(hex_index):
                continue
            planet_value = situation.estimate_planet_value(hex_index)
            travel_phases = max(self._distances[hex_index] - 1, 0)
            siege_phases = self._estimate_siege_phases(hex_index, attack_dice, troop_count)
            if siege_phases is not None:
                yield planet_value / (travel_phases + siege_phases + 0.5), hex_index
            elif best_depot:
                depot_troops, depot_hex = best_depot
                siege_phases = self._estimate_siege_phases(hex_index, attack_dice, troop_count + depot_troops)
                if siege_phases is not None:
                    detour_phases = 2 * self._distances[depot_hex]
                    yield planet_value / (travel_phases + detour_phases + siege_phases + 0.5), depot_hex
            elif (
                view.troops[hex_index] > 2 * bombardment.DUG_IN_TROOPS
                and attack_dice
                and not self._troop_spaces
            ):
                yield 0.01 / (1 + travel_phases), hex_index

    def _score_battle_targets(self) -> Iterator[tuple[float, HexIndex]]:
        """Yield (score, destination) for guarding this planet and for attacking each beatable rival."""
        situation, view = self._situation, self._view
        threat = situation.threat_by_hex.get(self.hex_index, 0)
        if (
            threat
            and view.is_own_planet(self.hex_index)
            and situation.estimate_win_probability(self.power, threat)
            >= situation.level.min_attack_probability
        ):
            yield situation.level.guard_value * (1 - 3 * situation.risk_tolerance), self.hex_index
        for hex_index, enemy_power in situation.rival_power_by_hex.items():
            win_probability = situation.estimate_win_probability(self.power, enemy_power)
            if (
                self._distances.get(hex_index, 9) <= 2
                and win_probability >= situation.level.min_attack_probability - situation.risk_tolerance
                and self.power
            ):
                # A rival that is besieging an owned planet is more likely to remain in its sector.
                intercept_probability = (
                    0.7 if view.owners.get(hex_index) == situation.own_empire.seat else 0.4
                )
                defense_bonus = 0.3 if view.is_own_planet(hex_index) else 0
                battle_value = _BATTLE_VALUE_WEIGHT * enemy_power / self.power + defense_bonus
                expected_value = intercept_probability * win_probability * battle_value
                yield expected_value / (0.5 + self._distances[hex_index]) ** 2, hex_index

    def _find_repair_planet(self) -> HexIndex | None:
        """Return an owned planet to end the turn at, if the damage reaches `repair_threshold`."""
        view, own_empire = self._view, self._situation.own_empire
        total_hull = sum(count_hull_boxes(own_empire.get_design(ship)) for ship in self.ships)
        if sum(ship.damage for ship in self.ships) < total_hull * self._situation.level.repair_threshold:
            return None
        yard_hexes = [
            hex_index
            for hex_index in self._safe_hexes
            if view.is_own_planet(hex_index)
            and self._distances[hex_index] == PHASES_PER_TURN - view.phase + 1
        ]
        yard_hexes += [
            hex_index
            for hex_index in self._safe_hexes
            if view.is_own_planet(hex_index) and view.phase == PHASES_PER_TURN and hex_index == self.hex_index
        ]
        if view.phase < PHASES_PER_TURN - 1:
            return None
        return min(yard_hexes, key=lambda hex_index: view.classes[hex_index], default=None)

    def _choose_safe_move(self) -> HexIndex:
        view, threats = self._view, self._situation.threat_by_hex
        if self._safe_hexes:
            destination = min(
                self._safe_hexes,
                key=lambda hex_index: (
                    self._distances[hex_index] + (0 if view.is_own_planet(hex_index) else 1.5)
                ),
            )
            return self.get_next_hex(destination)
        candidate_hexes = [self.hex_index, *list_destinations(view, self.hex_index)]
        return min(
            candidate_hexes,
            key=lambda hex_index: (
                threats.get(hex_index, 0) + self._situation.random_float(),
                not view.is_own_planet(hex_index),
            ),
        )

    def choose_independent_move(self) -> HexIndex:
        """Return the next sector toward a repair planet, the best target or the base, in that order."""
        if (yard_hex := self._find_repair_planet()) is not None:
            return self.get_next_hex(yard_hex)
        best_target = max([*self._score_invasion_targets(), *self._score_battle_targets()], default=None)
        return self.get_next_hex(best_target[1]) if best_target else self._choose_move_to_base()

    def _choose_move_to_base(self) -> HexIndex:
        """Return the next sector toward a starting planet, where new ships and troops are available."""
        view, seat = self._view, self._situation.own_empire.seat
        base_hex = next(
            (
                hex_index
                for hex_index in view.starts[seat]
                if view.is_own_planet(hex_index) and hex_index in self._safe_hexes
            ),
            None,
        )
        return self._choose_safe_move() if base_hex is None else self.get_next_hex(base_hex)

    def choose_rendezvous_move(self, rendezvous_hex: HexIndex) -> HexIndex:
        """Return the next sector toward `rendezvous_hex`, or a safe move if there is no safe route."""
        if self._distances.get(rendezvous_hex, 9) <= 1:
            return rendezvous_hex
        if rendezvous_hex in self._distances and self.get_next_hex(rendezvous_hex) not in self._unsafe_hexes:
            return self.get_next_hex(rendezvous_hex)
        return self._choose_safe_move()


def generate_load_orders(situation: Situation) -> Iterator[Order]:
    """Yield orders to load troops. Loads near rivals are limited, as a weak garrison is soon defeated."""
    view, level = situation.view, situation.level
    for hex_index, ships in situation.own_empire.group_ships_by_hex().items():
        if view.is_own_planet(hex_index) and (
            ftl_ships := [ship for ship in ships if situation.own_empire.get_design(ship).ftl]
        ):
            garrison = view.get_garrison(hex_index)
            troops_aboard = count_troops(ftl_ships)
            is_frontier = any(
                neighbor in situation.threat_by_hex for neighbor in view.sectors.adjacency[hex_index]
            )
            desired_load = min(
                garrison - level.reserve_garrison,
                level.frontier_troop_load - troops_aboard if is_frontier else garrison,
            )
            desired_load = max(
                desired_load, min(garrison - _MIN_GARRISON, _MIN_LANDING_TROOPS - troops_aboard)
            )
            if (troop_count := min(compute_load_range(view, ftl_ships)[1], desired_load)) > 0:
                yield LoadTroops(tuple(ship.id for ship in ftl_ships), troop_count)


def generate_move_orders(situation: Situation) -> Iterator[Order]:
    """Yield acceptances of offered planets, then a one-sector move for each idle force that should move."""
    own_empire = situation.own_empire
    forces = []
    yield from (
        AcceptPlanet(hex_index)
        for hex_index in own_empire.offered
        if hex_index not in own_empire.accepts and hex_index in situation.view.owners
    )
    for hex_index, ships in own_empire.group_ships_by_hex().items():
        if idle_ships := [ship for ship in ships if own_empire.get_design(ship).ftl and not ship.route]:
            forces.append(_ForcePlanner(situation, hex_index, idle_ships))
    forces.sort(key=lambda force: -force.power)
    destinations: dict[HexIndex, HexIndex] = {}
    for force in forces:
        main_force = forces[0]
        if situation.random_float() < situation.level.skip_probability:
            destinations[force.hex_index] = force.hex_index
        elif force is main_force or (
            force.power > main_force.power * _MIN_INDEPENDENT_POWER_RATIO
            and own_empire.count_troop_spaces(force.ships)
            and own_empire.count_troop_spaces(main_force.ships)
        ):
            destinations[force.hex_index] = force.choose_independent_move()
        else:
            destinations[force.hex_index] = force.choose_rendezvous_move(destinations[main_force.hex_index])
        if destinations[force.hex_index] != force.hex_index:
            yield Move(tuple(ship.id for ship in force.ships), (destinations[force.hex_index],))
