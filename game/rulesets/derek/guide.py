"""The guided campaign's map, its starting position, and the rival's scripted commands."""

from msgspec import Struct

from game.maps.starmap import Star, Starmap
from game.maps.tiled.backdrop import create_default_grid
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.movement import Move
from game.rulesets.derek.order_execution import get_default_order
from game.rulesets.derek.setup import SellAll
from game.rulesets.derek.ships import create_ships
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import SeatView

SEED = 3
# Every line from Altair and Rigel to Sol passes Vega, which the raider reaches on turn 3.
STARMAP = Starmap(
    "First Steps",
    create_default_grid(17, 10),
    (
        Star("Sol", 5, 6, home=1),
        Star("Vega", 7, 5, fixed_yield=140),
        Star("Altair", 9, 6, fixed_yield=80),
        Star("Rigel", 11, 7, fixed_yield=200),
        Star("Mizar", 9, 4),
        Star("Deneb", 11, 3),
        Star("Antares", 13, 2, home=2),
        Star("Capella", 3, 6),
        Star("Procyon", 4, 8),
        Star("Sirius", 2, 8),
        Star("Pollux", 9, 2),
        Star("Castor", 9, 0),
        Star("Spica", 11, 0),
        Star("Canopus", 15, 1),
        Star("Achernar", 13, 4),
        Star("Regulus", 13, 6),
        Star("Alcor", 12, 9),
        Star("Polaris", 10, 9),
    ),
    "A small reach to learn on.",
)
SOL, VEGA, ALTAIR, RIGEL, MIZAR, DENEB, ANTARES, *_ = STARMAP.systems
EXPEDITION, GUARD, MONITOR, _RAIDER = "Expedition", "Home Guard", "Sol Station", "Raider"
_STARTING_FLEETS = (
    {EXPEDITION: ("Harrier", "Shrike", "Shrike"), GUARD: ("Petrel", "Shrike"), MONITOR: ("Heron",)},
    {_RAIDER: ("Shrike", "Shrike", "Shrike"), "Home Fleet": ("Petrel", "Kestrel", "Kestrel", "Shrike")},
)
_STARTING_TREASURY = 100


def set_up_guided_campaign(campaign: Campaign) -> None:
    """Replace each empire's ships and treasury with the guide's fixed starting position."""
    campaign.state.guided = True
    for empire, fleets in zip(campaign.state.empires, _STARTING_FLEETS, strict=True):
        view = campaign.build_seat_view(empire.seat)
        design_ids = {design.name: design_id for design_id, design in empire.designs.items()}
        SellAll().apply_command(view)
        empire.treasury = _STARTING_TREASURY
        for fleet_name, design_names in fleets.items():
            empire.create_fleet(
                view.homes[empire.seat],
                create_ships(view, [design_ids[design_name] for design_name in design_names]),
                fleet_name,
            )


def choose_rival_command(view: SeatView) -> Struct:
    """Return the rival's next scripted command: send the raider to Vega on turn 1, else the default."""
    for fleet in view.own_empire.fleets if view.phase is Phase.MOVEMENT and view.turn == 1 else ():
        if fleet.name == _RAIDER and fleet.hex_index == ANTARES and not fleet.route:
            return Move(fleet.id, (DENEB, MIZAR, VEGA))
    return get_default_order(view)
