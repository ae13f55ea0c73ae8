"""The visibility of ships and bases, which is updated when a phase resolves."""

from collections.abc import Callable, Container, Iterable

from msgspec.structs import replace

from game.maps.hexes import HexIndex
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.empire import Empire, Presence, Ship
from game.rulesets.derek.state import State
from game.ships.designs import SizeClass
from game.text import format_list


def count_apparent_classes(empire: Empire, ships: Iterable[Ship], unmasked: bool = False) -> tuple[int, ...]:
    """Return the count of `ships` in each size class. A weasel shows its false class unless `unmasked`."""
    class_counts = [0] * len(SizeClass)
    for design in map(empire.get_design, ships):
        class_counts[design.size_class if unmasked or design.weasel is None else design.weasel] += 1
    return tuple(class_counts)


def format_class_counts(class_counts: tuple[int, ...]) -> str:
    """Return `class_counts` as an English list, largest size class first."""
    return format_list(
        reversed(
            [
                SizeClass(size_class).format_ship_count(ship_count)
                for size_class, ship_count in enumerate(class_counts)
                if ship_count
            ]
        )
    )


def group_ships_by_hex(empire: Empire) -> dict[HexIndex, list[Ship]]:
    """Return the active ships of `empire` by hex."""
    ships_by_hex: dict[HexIndex, list[Ship]] = {}
    for fleet in empire.fleets:
        ships_by_hex.setdefault(fleet.hex_index, []).extend(fleet.ships)
    return ships_by_hex


def refresh_presence(campaign: Campaign, changed_keys: Container[tuple[HexIndex, int]] | None = None) -> None:
    """Update the public presence records and bases, and each empire's sightings.

    During a phase, pass `changed_keys` to update only those (hex, seat) pairs: other changes are still
    secret.
    """
    state = campaign.state

    def needs_refresh(hex_index: HexIndex, seat: int) -> bool:
        return changed_keys is None or (hex_index, seat) in changed_keys

    presence_by_key = {
        (hex_index, presence.seat): presence
        for hex_index, presences in state.presence.items()
        for presence in presences
        if not needs_refresh(hex_index, presence.seat)
    }
    for empire in campaign.active_empires:
        for hex_index, ships in group_ships_by_hex(empire).items():
            if needs_refresh(hex_index, empire.seat):
                is_yielding = state.options.withdrawal_yields and all(ship.must_withdraw for ship in ships)
                class_counts = (
                    count_apparent_classes(empire, ships) if state.options.fleets_seen == "open" else ()
                )
                presence_by_key[hex_index, empire.seat] = Presence(empire.seat, is_yielding, class_counts)
    state.presence = {}
    # Sorted by hex and seat, because the order of a rival's fleets is secret.
    for hex_index, seat in sorted(presence_by_key):
        state.presence.setdefault(hex_index, []).append(presence_by_key[hex_index, seat])
    _refresh_bases(campaign, needs_refresh)
    if state.options.fleets_seen == "hidden":
        for empire in state.empires:
            _update_empire_sightings(state, empire)


def _refresh_bases(campaign: Campaign, needs_refresh: Callable[[HexIndex, int], bool]) -> None:
    """Update the public bases for each (hex, seat) that `needs_refresh` accepts, and log the changes."""
    state = campaign.state
    old_active, old_mothballed = state.bases, state.mothballed_bases
    active_bases, mothballed_bases = (
        {hex_index: seat for hex_index, seat in bases.items() if not needs_refresh(hex_index, seat)}
        for bases in (old_active, old_mothballed)
    )
    for empire in campaign.active_empires if state.options.forward_bases else ():
        for ship, hex_index, fleet in empire.iter_ship_locations():
            if ship.deployed and needs_refresh(hex_index, empire.seat):
                (active_bases if fleet else mothballed_bases)[hex_index] = empire.seat
    state.bases = dict(sorted(active_bases.items()))
    state.mothballed_bases = {
        hex_index: seat
        for hex_index, seat in sorted(mothballed_bases.items())
        if hex_index not in active_bases
    }
    for hex_index in sorted({*old_active, *old_mothballed, *active_bases, *mothballed_bases}):
        hex_number = campaign.starmap.grid.format_hex_number(hex_index)
        if hex_index in active_bases:
            if hex_index in old_active:
                continue
            text = (
                f"The base in hex {hex_number} is active again."
                if old_mothballed.get(hex_index) == active_bases[hex_index]
                else f"{state.names[active_bases[hex_index]]} deploys a base in hex {hex_number}."
            )
        elif hex_index not in mothballed_bases:
            text = f"The base in hex {hex_number} is gone."
        elif hex_index not in old_mothballed:
            text = f"The base in hex {hex_number} is mothballed: it is not a stop, and carries no supply."
        else:
            continue
        campaign.log_event(None, text, hex_index)


def _update_empire_sightings(state: State, empire: Empire) -> None:
    observed_hexes = {hex_index for hex_index, owner in state.owners.items() if owner == empire.seat}
    observed_hexes.update(fleet.hex_index for fleet in empire.fleets)
    old_sightings = {
        hex_index: [
            replace(presence, last_seen=presence.last_seen or state.turn)
            for presence in presences
            if presence.seat != empire.seat
        ]
        for hex_index, presences in empire.sightings.items()
        if hex_index not in observed_hexes
    }
    current_sightings = {
        hex_index: presences for hex_index, presences in state.presence.items() if hex_index in observed_hexes
    }
    empire.sightings = {
        hex_index: presences
        for hex_index, presences in sorted((old_sightings | current_sightings).items())
        if presences
    }
