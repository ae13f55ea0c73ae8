"""Control of systems, elimination and victory."""

from collections.abc import Container, Iterable

from game.campaign.phases import declare_outcome, rank_by_holdings
from game.engine.ruleset import Outcome
from game.maps.hexes import HexIndex
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.empire import Empire, Ship, Standing
from game.rulesets.derek.options import Options
from game.rulesets.derek.ships import collect_used_names
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import count_systems_to_win
from game.ships.names import generate_name_variants
from game.text import format_count, format_list


def can_claim(empire: Empire, ships: Iterable[Ship], options: Options) -> bool:
    """Return whether any of `ships` can take a system under `options`."""
    return any(
        (options.claim_needs == "any" or empire.get_design(ship).armed)
        and not (options.withdrawal_yields and ship.must_withdraw)
        for ship in ships
    )


def capture_ships(ships: list[Ship], old_owner: Empire, captor: Empire) -> None:
    """Remove `ships` from `old_owner` and give their designs to `captor`. The caller must station them.

    They keep their damage and cargo, but lose their arrears, mandatory withdrawal and unfinished refit.
    """
    old_owner.remove_ships(ships)
    for ship in ships:
        captor.designs[ship.design] = old_owner.get_design(ship)
        captor.encountered_ships.pop(ship.id, None)
        ship.arrears = 0
        ship.must_withdraw = False
        ship.refit = None


def deduplicate_ship_names(
    campaign: Campaign, audience: tuple[int, ...], ships: list[Ship], reserved_names: Iterable[str] = ()
) -> None:
    """Add a numeral to each of `ships` whose name an earlier one has, avoiding `reserved_names`."""
    used_names = {*reserved_names, *(ship.name.casefold() for ship in ships)}
    seen_names: set[str] = set()
    for ship in ships:
        if (old_name := ship.name).casefold() in seen_names:
            ship.name = next(
                name for name in generate_name_variants(old_name) if name.casefold() not in used_names
            )
            used_names.add(ship.name.casefold())
            campaign.log_event(audience, f"Two ships were named {old_name}; one is now {ship.name}.")
        seen_names.add(ship.name.casefold())


def rename_conflicting_ships(campaign: Campaign, empire: Empire, new_ship_ids: Container[int]) -> None:
    """Make the ship names of `empire` unique, renaming `new_ship_ids` first.

    Only `empire` is notified: the new name would tell a rival about the ship that has the old one.
    """
    ships = sorted(empire.list_ships(), key=lambda ship: ship.id in new_ship_ids)
    deduplicate_ship_names(
        campaign, (empire.seat,), ships, collect_used_names(campaign.build_seat_view(empire.seat))
    )


def resolve_ownership(campaign: Campaign) -> None:
    """Give each system, and any mothballed ships in its hex, to a sole occupier that can claim."""
    state = campaign.state
    captured_systems: dict[tuple[int, int | None], list[HexIndex]] = {}
    mothball_hexes = {hex_index for empire in campaign.active_empires for hex_index in empire.mothballs}
    for hex_index, presences in state.presence.items():
        present_seats = [presence.seat for presence in presences if not presence.yielding]
        owner = state.owners.get(hex_index)
        if len(present_seats) != 1 or (owner == present_seats[0] and hex_index not in mothball_hexes):
            continue
        empire = state.empires[present_seats[0]]
        if not can_claim(empire, empire.list_active_ships(hex_index), state.options):
            continue
        _capture_mothballed_ships(campaign, hex_index, empire)
        if hex_index in campaign.starmap.systems and owner != empire.seat:
            state.owners[hex_index] = empire.seat
            captured_systems.setdefault((empire.seat, owner), []).append(hex_index)
            if owner is not None:
                _capture_yard(campaign, hex_index, state.empires[owner], empire)
    for (seat, owner), hex_indexes in captured_systems.items():
        system_names = format_list(map(campaign.starmap.get_hex_name, hex_indexes), 12)
        if owner is None:
            campaign.log_event(None, f"{state.names[seat]} claims {system_names}.", hex_indexes[0])
        else:
            campaign.log_event(
                None,
                f"{state.names[seat]} takes {system_names} from {state.names[owner]}.",
                hex_indexes[0],
                "warn",
            )


def _capture_mothballed_ships(campaign: Campaign, hex_index: HexIndex, captor: Empire) -> None:
    for old_owner in campaign.active_empires:
        if old_owner is not captor and (ships := list(old_owner.mothballs.get(hex_index, ()))):
            capture_ships(ships, old_owner, captor)
            captor.mothballs.setdefault(hex_index, []).extend(ships)
            ship_names = format_list(ship.name for ship in ships)
            text = f"{ship_names}, mothballed at {campaign.starmap.get_hex_name(hex_index)}"
            campaign.log_event((captor.seat,), f"You capture {text}.", hex_index, "good")
            campaign.log_event((old_owner.seat,), f"You lose {text}.", hex_index, "bad")
            rename_conflicting_ships(campaign, captor, {ship.id for ship in ships})


def _capture_yard(campaign: Campaign, hex_index: HexIndex, old_owner: Empire, captor: Empire) -> None:
    builds = [build for build in old_owner.builds if build.hex_index == hex_index]
    if not builds:
        return
    old_owner.builds = [build for build in old_owner.builds if build.hex_index != hex_index]
    text = f"{format_count(len(builds), 'unfinished hull')} at {campaign.starmap.get_hex_name(hex_index)}"
    campaign.log_event((old_owner.seat,), f"You lose {text}.", hex_index, "bad")
    if campaign.state.options.captured_yards == "seized":
        captor.builds += builds
        captor.designs |= {build.design: old_owner.designs[build.design] for build in builds}
        campaign.log_event((captor.seat,), f"You seize {text}.", hex_index, "good")


def record_standings(campaign: Campaign) -> None:
    """Append each empire's current totals to its history."""
    state = campaign.state
    for empire in state.empires:
        owned_yields = [
            state.yields[hex_index] for hex_index, owner in state.owners.items() if owner == empire.seat
        ]
        empire.history.append(
            Standing(len(owned_yields), sum(owned_yields), empire.sum_ship_costs(empire.list_ships()))
        )


def eliminate_empires(campaign: Campaign) -> None:
    """Eliminate each empire that has no ships and no systems."""
    state = campaign.state
    for empire in campaign.active_empires:
        if not (empire.fleets or empire.mothballs or empire.seat in state.owners.values()):
            state.eliminated_seats.append(empire.seat)
            campaign.log_event(
                None, f"{state.names[empire.seat]} has no systems and no ships, and is out.", tone="bad"
            )


def determine_outcome(campaign: Campaign) -> Outcome | None:
    """Return the outcome if the latest standings or the turn limit end the campaign, otherwise None."""
    state = campaign.state
    system_count = len(campaign.starmap.systems)
    standings = {empire.seat: empire.history[-1] for empire in campaign.active_empires}
    systems_to_win = count_systems_to_win(system_count, state.options)
    qualifying_seats = [seat for seat in standings if standings[seat].systems >= systems_to_win]
    if len(qualifying_seats) == 1:
        winner = qualifying_seats[0]
        return Outcome((winner,), f"holding {standings[winner].systems:,} of the {system_count:,} systems")
    if len(standings) == 1 and len(state.names) > 1:
        return Outcome(tuple(standings), "as the last empire standing")
    return (
        compute_standings_outcome(campaign, "at the turn limit")
        if state.turn == state.options.turn_limit
        else None
    )


def compute_standings_outcome(campaign: Campaign, occasion: str) -> Outcome:
    """Return the outcome by most systems, then most income. `occasion` begins its reason."""
    standings = {empire.seat: empire.history[-1] for empire in campaign.active_empires}
    scores = {seat: (standing.systems, standing.income) for seat, standing in standings.items()}
    return rank_by_holdings(scores, "system", occasion)


def end_campaign(campaign: Campaign, outcome: Outcome) -> None:
    """Record and announce `outcome`, and clear every pending decision."""
    state = campaign.state
    state.phase = Phase.OVER
    state.contacts = []
    state.boards = {}
    state.die_requests = []
    declare_outcome(campaign, outcome)
