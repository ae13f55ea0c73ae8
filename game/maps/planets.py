"""The starting planets of each empire on a sector map, and the class of every planet."""

from collections.abc import Sequence

from game.maps.hexes import HexIndex
from game.maps.starmap import Starmap


def assign_starting_planets(starmap: Starmap, homes: Sequence[HexIndex]) -> list[list[HexIndex]]:
    """Return each empire's starting planets: its home, then the planets that `starmap` assigns to it.

    Empires with no assigned planets take turns to pick their two nearest unassigned class B planets.
    """
    systems = starmap.systems
    taken_hexes = set(homes)
    starting_planets = []
    for home in homes:
        assigned_hexes = [
            hex_index
            for hex_index, star in systems.items()
            if star.empire == systems[home].home > 0 and hex_index not in taken_hexes
        ]
        starting_planets.append([home, *assigned_hexes])
        taken_hexes.update(assigned_hexes)
    unassigned_hexes = [
        hex_index for hex_index, star in systems.items() if star.planet != "A" and not star.empire
    ]
    home_only_lists = [planets for planets in starting_planets if len(planets) == 1]
    jump_counts = {home: starmap.sectors.compute_jump_counts([home]) for (home,) in home_only_lists}
    # The second round of picks is in reverse order, so that no seat always picks first.
    for planets in [*home_only_lists, *reversed(home_only_lists)]:
        home = planets[0]
        distances = {
            hex_index: (jump_counts[home][hex_index], starmap.grid.get_distance(home, hex_index))
            for hex_index in unassigned_hexes
            if hex_index not in taken_hexes and hex_index in jump_counts[home]
        }
        if distances:
            nearest_hex = min(distances, key=distances.__getitem__)
            planets.append(nearest_hex)
            taken_hexes.add(nearest_hex)
    return starting_planets


def assign_planet_classes(
    starmap: Starmap, starting_planets: Sequence[Sequence[HexIndex]]
) -> dict[HexIndex, str]:
    """Return each planet's class, "A" or "B". The first of each empire's `starting_planets` is class A.

    If `starmap` specifies no classes, one central planet for every two empires is also class A.
    """
    systems = starmap.systems
    homes = [planets[0] for planets in starting_planets]
    classes = {hex_index: star.planet or "B" for hex_index, star in systems.items()}
    classes |= dict.fromkeys(homes, "A")
    if not any(star.planet for star in starmap.stars):
        jump_counts_by_home = [starmap.sectors.compute_jump_counts([home]) for home in homes]

        def sum_squared_jumps(hex_index: HexIndex) -> int:
            return sum(jump_counts.get(hex_index, len(systems)) ** 2 for jump_counts in jump_counts_by_home)

        neutral_hexes = systems.keys() - {hex_index for planets in starting_planets for hex_index in planets}
        central_hexes = sorted(neutral_hexes, key=lambda hex_index: (sum_squared_jumps(hex_index), hex_index))
        classes |= dict.fromkeys(central_hexes[: len(homes) // 2], "A")
    return classes
