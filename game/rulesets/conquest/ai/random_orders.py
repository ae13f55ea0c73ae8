"""The `random` player, a baseline for simulations. The caller discards its invalid orders."""

from collections.abc import Iterator
from random import Random

from game.rulesets.conquest import production, research, sieges
from game.rulesets.conquest.assaults import Attack
from game.rulesets.conquest.colonies import Land, SetPost
from game.rulesets.conquest.commands import Order
from game.rulesets.conquest.movement import Explore, Send
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import SeatView


def _choose_fleet_order(rng: Random, view: SeatView) -> Order:
    fleet = rng.choice(view.own_empire.fleets)
    units = {kind: rng.choice((count, rng.randint(0, count))) for kind, count in fleet.units.items()}
    sites = list(view.get_planets_at(fleet.hex_index)) or [0]
    shielded_sites = sieges.list_shielded_sites(view, fleet.hex_index)
    return rng.choice(
        (
            Send(
                fleet.id,
                units,
                rng.choice(view.space.list_nearest_stars(fleet.hex_index)[:8])[1],
                rng.random() < 0.7,
            ),
            Send(fleet.id, units, rng.choice(view.space.list_neighbors(fleet.hex_index))),
            Explore(fleet.id, units),
            Land(rng.choice(sites), rng.randint(0, fleet.units.get(view.parts.economy.settler_kind, 0))),
            Attack(rng.choice(sites)),
            *(sieges.SetSiegeFire(site, view.parts.select_warships(units)) for site in shielded_sites),
        )
    )


def _choose_colony_order(rng: Random, view: SeatView) -> Order:
    colony = rng.choice(view.own_empire.colonies)
    research_keys = [*view.parts.research.technologies, *view.parts.research.tracks]
    added_order = {rng.choice(production.list_purchasable_items(view, colony)): rng.randint(1, 4)}
    spend = production.Spend({colony.site: colony.orders | added_order})
    return rng.choice(
        (
            spend,
            spend,
            spend,
            research.SetFocus(rng.choice(research_keys)),
            SetPost(colony.site, rng.random() < 0.9),
        )
    )


def generate_orders(rng: Random, view: SeatView) -> Iterator[Order]:
    """Yield a random number of random orders, which may be invalid."""
    is_production = view.step is Step.PRODUCTION
    while rng.random() > 0.08 and (view.own_empire.colonies if is_production else view.own_empire.fleets):
        yield _choose_colony_order(rng, view) if is_production else _choose_fleet_order(rng, view)
