"""A battle paired with its dice seed, which only the code that rolls dice receives."""

from dataclasses import dataclass, field

from game.battle.state import Battle, Incident, Ship, ShipStatus, Shot
from game.engine.dice import derive_seed, roll_die


@dataclass
class BattleContext:
    """A battle, its secret dice seed, and its new log entries."""

    battle: Battle
    seed: int
    # The round and entry of everything logged since this context was created.
    log: list[tuple[int, Shot | Incident]] = field(default_factory=list)

    def roll_die(self, *purpose: int | str) -> int:
        """Roll a six-sided die for `purpose` in the current round.

        `purpose` must not include a target, so that choosing another target cannot improve a roll.
        """
        return roll_die(self.seed, 6, self.battle.round, *purpose)

    @property
    def ai_seed(self) -> int:
        """The AI's seed for this round, which reveals nothing about the dice."""
        return derive_seed(self.seed, "captains", self.battle.round)

    def log_entry(self, entry: Shot | Incident) -> None:
        """Append `entry` to `log` with the current round."""
        self.log.append((self.battle.round, entry))

    def deactivate_ship(self, ship: Ship, status: ShipStatus) -> None:
        """Take `ship` out of action with `status`. Its wings are recalled, unless it was wrecked."""
        ship.status, ship.ion_hits, ship.jumping, ship.aims = status, 0, False, {}
        if not ship.is_on_board:
            self.battle.occupied_cells.discard(ship.cell)
        if status not in (ShipStatus.HULK, ShipStatus.EXPLODED):
            for wing in self.battle.wings:
                wing.recalled |= wing.carrier == ship.index
