"""Battles in space and for colonies: rounds, withdrawals, results and the players' battle orders."""

from collections import Counter

from game.engine.commands import Authority, BaseCommand, Permission
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.conquest import colonies, dice_log
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.empire import LOCALS_SEAT, Empire, Site, format_units, subtract_units
from game.rulesets.conquest.odds import MAX_ROUNDS, estimate_strength_ratio
from game.rulesets.conquest.parts.combat import Side
from game.rulesets.conquest.parts.range_rules import get_post_hexes
from game.rulesets.conquest.rule_data import Units
from game.rulesets.conquest.space import get_space
from game.rulesets.conquest.state import Battle
from game.rulesets.conquest.view import View

_DROP_TROOP = "drop troop"
# An automated side withdraws when its strength ratio falls below this.
_WITHDRAWAL_STRENGTH_RATIO = 0.6


def can_withdraw(view: View, battle: Battle, side: Side) -> bool:
    """Return whether `side` can withdraw. Locals, colony defenders and uncarried units cannot."""
    if battle.site is not None:
        return side is battle.attacker
    return side.seat != LOCALS_SEAT and any(view.parts.units[kind].carries >= 0 for kind in side.steps)


class BattleRunner:
    """Runs the battle in `state.battle`, and applies its results to the campaign."""

    def __init__(self, campaign: Campaign) -> None:
        assert campaign.state.battle
        self._campaign = campaign
        self._state = campaign.state
        self.battle = campaign.state.battle
        self._combat = campaign.parts.combat
        self._view = campaign.build_seat_view(campaign.state.seat)

    @classmethod
    def create_battle(
        cls, campaign: Campaign, hex_index: HexIndex, forces: dict[int, Units], site: Site | None = None
    ) -> BattleRunner:
        """Store a new battle in the state and return its runner.

        `forces` maps each seat to its units, the attacker first. `site` is the colony under attack, if any.
        """
        state = campaign.state
        parts = campaign.parts
        is_ground = site is not None

        attacker, defender = (
            parts.combat.create_side(seat, units, campaign.get_tech_level(seat, hex_index, is_ground))
            for seat, units in forces.items()
        )
        defender_has_colony = any(
            colony.hex_index == hex_index for colony in campaign.get_empire(defender.seat).colonies
        )
        state.battle = Battle(hex_index, attacker, defender, site, defender_has_colony=defender_has_colony)
        return cls(campaign)

    def _get_enemy(self, side: Side) -> Side:
        return self.battle.defender if side is self.battle.attacker else self.battle.attacker

    def _can_harm(self, side: Side) -> bool:
        return (
            self._combat.compute_expected_hits(side, self._get_enemy(side), side is self.battle.attacker) > 0
        )

    def _is_human_side(self, side: Side) -> bool:
        return side.seat != LOCALS_SEAT and side.seat not in self._state.computers

    def start_battle(self) -> None:
        """Make the battle interactive if a human player has a decision, or else resolve it at once."""
        can_harm = [*map(self._can_harm, self.battle.sides)]
        if not any(can_harm):
            self.withdraw_side(self.battle.attacker)
        elif not (all(can_harm) and any(map(self._is_human_side, self.battle.sides))):
            self.resolve_battle()
        else:
            self.battle.is_interactive = True

    def _withdraw_if_losing(self, side: Side) -> None:
        battle = self.battle
        if not self.battle.over and battle.round and can_withdraw(self._view, battle, side):
            enemy = self._get_enemy(side)
            strength_ratio = estimate_strength_ratio(self._combat, side, enemy, side is battle.attacker)
            is_at_round_limit = side is battle.attacker and battle.round >= MAX_ROUNDS
            if strength_ratio < _WITHDRAWAL_STRENGTH_RATIO or is_at_round_limit:
                self.withdraw_side(side)

    def fire_round(self, automate_all_sides: bool = False) -> None:
        """Fight one round. An automated defender may withdraw before it, and an attacker after it."""
        battle = self.battle
        if automate_all_sides or not self._is_human_side(battle.defender):
            self._withdraw_if_losing(battle.defender)
        if self.battle.over:
            return
        battle.round += 1
        self._exchange_fire()
        for side in battle.sides:
            self._remove_casualties(side)
        self._land_drop_troops()
        if not all(side.steps for side in battle.sides):
            self._end_battle(None)
        elif (
            automate_all_sides
            or not self._is_human_side(battle.attacker)
            or not self._can_harm(battle.attacker)
        ):
            self._withdraw_if_losing(battle.attacker)

    def _exchange_fire(self) -> None:
        """Roll and log the dice of the current round."""
        campaign, battle = self._campaign, self.battle
        purpose = (
            "battle",
            self._state.seat,
            battle.hex_index,
            battle.site or 0,
            battle.defender.seat,
            battle.round,
        )
        recorder = dice_log.create_recorder(campaign, battle.seats, *purpose)
        self._combat.resolve_round(*battle.sides, campaign.create_random_source(*purpose), recorder)
        volleys_by_seat = {}
        if recorder:
            heading = f"Round {battle.round} at {self._get_location_name()}"
            volleys_by_seat = dice_log.log_volleys(
                campaign, recorder, battle.seats, battle.hex_index, heading
            )
        for side in battle.sides:
            side.volleys = volleys_by_seat.get(side.seat, [])

    def _get_location_name(self) -> str:
        battle, view = self.battle, self._view
        return view.get_hex_name(battle.hex_index) if battle.site is None else view.get_site_name(battle.site)

    def close_battle(self) -> None:
        """Remove the finished battle from the state."""
        self._state.battle = None

    def resolve_battle(self) -> None:
        """Fight rounds until the battle ends, with both sides automated."""
        while not self.battle.over:
            self.fire_round(automate_all_sides=True)

    def _remove_casualties(self, side: Side) -> None:
        empire = self._campaign.get_empire(side.seat)
        site = self.battle.site
        colony = empire.find_colony(site) if site is not None else None
        for kind, count in side.just_lost.items():
            lost_defense_count = min(count, colony.defences.get(kind, 0)) if colony else 0
            if colony:
                colony.defences = subtract_units(colony.defences, {kind: lost_defense_count})
            empire.remove_units(
                empire.list_fleets_at(self.battle.hex_index), kind, count - lost_defense_count
            )

    def _land_drop_troops(self) -> None:
        battle = self.battle
        empire = self._campaign.get_empire(self.battle.attacker.seat)
        if battle.round == 1 and battle.site is None and battle.defender_has_colony and battle.attacker.steps:
            battle.dropped = empire.count_units_at(battle.hex_index)[_DROP_TROOP]
            empire.remove_units(empire.list_fleets_at(battle.hex_index), _DROP_TROOP, battle.dropped)

    def _remove_uncarried_units(self, empire: Empire, hex_index: HexIndex) -> None:
        """Destroy the cheapest carried units until the rest fit, unless `empire` has a colony there."""
        parts = self._campaign.parts
        lost_units = Counter[str]()
        if not any(colony.hex_index == hex_index for colony in empire.colonies):
            while parts.compute_spare_capacity(units := empire.count_units_at(hex_index)) < 0:
                kind = min(
                    (kind for kind in units if parts.units[kind].carries < 0),
                    key=lambda kind: parts.units[kind].price,
                )
                empire.remove_units(empire.list_fleets_at(hex_index), kind, 1)
                lost_units[kind] += 1
        if lost_units:
            self._campaign.log_event(
                empire.seat,
                f"You lose {format_units(lost_units)}, with nothing left to carry them.",
                hex_index,
                "bad",
            )

    def _retreat_units(self, empire: Empire, units: Units) -> None:
        """Move the kinds in `units` to the adjacent starless hex nearest to a command post."""
        space = get_space(self._campaign.starmap)
        hex_index = self.battle.hex_index
        posts = get_post_hexes(empire)
        retreat_hex = min(
            space.list_neighbors(hex_index),
            key=lambda neighbor: (
                neighbor in space.star_colors,
                min(space.get_distance(neighbor, post) for post in posts),
                neighbor in space.dust_hexes,
            ),
        )
        for fleet in empire.list_fleets_at(hex_index):
            retreating_units = {kind: count for kind, count in fleet.units.items() if kind in units}
            if retreating_units and (remaining_units := subtract_units(fleet.units, retreating_units)):
                fleet.units = remaining_units
                fleet = empire.create_fleet(hex_index, retreating_units, fleet.fuel_used)
            if retreating_units:
                fleet.hex_index = retreat_hex
                fleet.came_from = hex_index
                fleet.route = []
                fleet.settles = False
                fleet.parked = False
                empire.needs_prompt = empire.needs_prompt or not fleet.explores
        self._remove_uncarried_units(empire, retreat_hex)

    def withdraw_side(self, side: Side, only_unarmed: bool = False) -> None:
        """Withdraw `side`, or only its unarmed ships. The battle ends unless some of its units stay."""
        battle = self.battle
        empire = self._campaign.get_empire(side.seat)
        parts = self._campaign.parts
        if battle.site is None:
            retreating_units: Units = empire.count_units_at(battle.hex_index)
            if only_unarmed:
                retreating_units = select_unarmed_units(self._view, side)
            elif any(colony.hex_index == battle.hex_index for colony in empire.colonies):
                # Ground units stay to garrison the colony.
                retreating_units = parts.select_space_units(retreating_units)
            self._retreat_units(empire, retreating_units)
            if only_unarmed and (
                remaining_steps := {
                    kind: steps for kind, steps in side.steps.items() if kind not in retreating_units
                }
            ):
                side.steps = remaining_steps
                return
        self._end_battle(side)

    def _end_battle(self, withdrawn_side: Side | None) -> None:
        campaign = self._campaign
        battle = self.battle
        view = self._view
        battle.over = True
        self._state.battle = battle if battle.is_interactive else None
        campaign.record_metric("Battles", "In space" if battle.site is None else "For a colony")
        location_name = self._get_location_name()
        for side in battle.sides:
            enemy = self._get_enemy(side)
            empire = campaign.get_empire(side.seat)
            has_won = bool(side.steps) and side is not withdrawn_side
            if has_won:
                battle.held_by = side.seat
                result_text = "You hold the field"
            else:
                result_text = "You withdraw" if side is withdrawn_side else "You are wiped out"
            enemy_name = view.get_seat_name(enemy.seat)
            if battle.round:
                text = (
                    f"Battle {'at' if battle.site is None else 'for'} {location_name} with {enemy_name}. "
                    f"{result_text}, losing {format_units(side.lost)}. They lose {format_units(enemy.lost)}."
                )
            else:
                text = (
                    f"You meet {enemy_name} at {location_name}, "
                    f"and neither can harm the other. {result_text}."
                )
            had_only_scouts = (side.lost.keys() | side.steps.keys()) <= {"scout"}
            campaign.log_event(
                side.seat,
                text,
                battle.hex_index,
                "good" if has_won else "plain" if had_only_scouts else "bad",
            )
            if battle.site is None:
                armed_enemies = subtract_units(enemy.units, select_unarmed_units(view, enemy))
                enemy_value = 0 if has_won else campaign.parts.compute_price(armed_enemies)
                empire.enemy_fleet_values[battle.hex_index] = enemy_value
                self._remove_uncarried_units(empire, battle.hex_index)
        attacker = campaign.get_empire(battle.attacker.seat)
        has_won = bool(battle.attacker.steps) and withdrawn_side is not battle.attacker
        if battle.site is not None and has_won:
            colonies.conquer_colony(campaign, battle.site, attacker)
        elif battle.site is not None:
            self._remove_uncarried_units(attacker, battle.hex_index)
        elif has_won:
            attacker.arrivals = sorted({*attacker.arrivals, battle.hex_index})
        if battle.dropped:
            attacker.create_fleet(battle.hex_index, {_DROP_TROOP: battle.dropped})
            attacker.assaults += [
                colony.site
                for colony in campaign.get_empire(battle.defender.seat).colonies
                if colony.hex_index == battle.hex_index
            ]


def select_unarmed_units(view: View, side: Side) -> Units:
    """Return the units of `side` that are neither warships nor carried."""
    units = view.parts.units
    return {
        kind: count
        for kind, count in side.units.items()
        if not (units[kind].is_warship or units[kind].carries < 0)
    }


def start_next_battle(campaign: Campaign) -> bool:
    """Start the next space battle at a star with the moving player's ships; return False if none."""
    state, parts = campaign.state, campaign.parts
    own_empire = state.empires[state.seat]
    occupied_stars = {fleet.hex_index for fleet in own_empire.fleets} & state.systems.keys()
    for enemy in campaign.empires_and_locals:
        if enemy is own_empire:
            continue
        for hex_index in sorted(occupied_stars.intersection(fleet.hex_index for fleet in enemy.fleets)):
            forces = {
                empire.seat: parts.select_space_units(empire.count_units_at(hex_index))
                for empire in (own_empire, enemy)
            }
            if all(forces.values()) and (hex_index, enemy.seat) not in state.fought:
                state.fought.append((hex_index, enemy.seat))
                BattleRunner.create_battle(campaign, hex_index, forces).start_battle()
                return True
    return False


class BattleOrder(BaseCommand, frozen=True):
    """A command for the current battle. By default its human players give it together."""

    permission = Permission.EVERY_SIDE

    def get_authority(self, view: View) -> Authority:
        return Authority(self.permission, view.battle.seats if view.battle else ())

    def validate_command(self, view: View) -> Battle:
        """Return the current battle, or raise `UserError` if the rules forbid this order."""
        require(view.battle, "You have no battle to fight.")
        assert view.battle
        require(
            view.battle.over == isinstance(self, CloseBattle),
            f"The battle is {'' if view.battle.over else 'not '}over.",
        )
        return view.battle

    def apply_command(self, runner: BattleRunner) -> None:
        """Apply this order to the battle of `runner`. Called only after `validate_command`."""


class CloseBattle(BattleOrder, frozen=True):
    """Dismiss a finished battle, so that play continues."""

    def apply_command(self, runner: BattleRunner) -> None:
        runner.close_battle()


class FireRound(BattleOrder, frozen=True):
    """Fight one round."""

    def apply_command(self, runner: BattleRunner) -> None:
        runner.fire_round()


class ResolveBattle(BattleOrder, frozen=True):
    """Fight the battle to its end. A side that is clearly losing withdraws."""

    def apply_command(self, runner: BattleRunner) -> None:
        runner.resolve_battle()


class AutoResolve(ResolveBattle, frozen=True):
    """Resolve this battle, and each later one in this turn that would prompt the same players."""


class _SideOrder(BattleOrder, frozen=True):
    """A battle order for the side of `seat`."""

    permission = Permission.OWN_SEAT

    seat: int

    def get_authority(self, view: View) -> Authority:
        return super().get_authority(view)._replace(named_seats=(self.seat,))

    def get_side(self, battle: Battle) -> Side:
        """Return the side of `battle` that `seat` commands."""
        return battle.attacker if battle.attacker.seat == self.seat else battle.defender

    def validate_command(self, view: View) -> Battle:
        battle = super().validate_command(view)
        require(self.seat in battle.seats and self.seat not in view.computers, "No player has that side.")
        return battle


class SetTarget(_SideOrder, frozen=True):
    """Set entry `key` of `Side.target_overrides`. An empty `choice` restores automatic targeting."""

    key: str
    choice: str

    def validate_command(self, view: View) -> Battle:
        battle = super().validate_command(view)
        side = self.get_side(battle)
        choices = view.parts.combat.get_target_choices(
            side, battle.defender if side is battle.attacker else battle.attacker
        )
        require(self.key in choices and self.choice in ("", *choices[self.key]), "There is no such target.")
        return battle

    def apply_command(self, runner: BattleRunner) -> None:
        side = self.get_side(runner.battle)
        side.target_overrides = {
            key: choice for key, choice in (side.target_overrides | {self.key: self.choice}).items() if choice
        }


class Withdraw(_SideOrder, frozen=True):
    """Withdraw the side of `seat`, or only its unarmed ships."""

    only_unarmed: bool = False

    def validate_command(self, view: View) -> Battle:
        battle = super().validate_command(view)
        side = self.get_side(battle)
        require(can_withdraw(view, battle, side), "These have no way to withdraw.")
        require(battle.round, "A side may withdraw only after a round of fire.")
        require(
            not self.only_unarmed or (battle.site is None and select_unarmed_units(view, side)),
            "It has no unarmed ships here.",
        )
        return battle

    def apply_command(self, runner: BattleRunner) -> None:
        runner.withdraw_side(self.get_side(runner.battle), self.only_unarmed)
