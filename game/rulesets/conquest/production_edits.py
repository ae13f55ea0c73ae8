"""The referee's edits to a colony's IP, yards and unfinished hulls."""

from game.errors import UserError, require
from game.rulesets.conquest.campaign import Campaign
from game.rulesets.conquest.edits import MAX_COLONY_VALUE, PositionEdit
from game.rulesets.conquest.empire import Colony, Empire, Hull, Site, Yard
from game.rulesets.conquest.state import Step
from game.rulesets.conquest.view import View
from game.text import format_count

NO_POINTS_MESSAGE = "A colony has IP only in a production turn."


def get_holder_and_colony(empires: list[Empire], site: Site) -> tuple[Empire, Colony]:
    """Return the one of `empires` that holds `site`, and its colony there. Raise `UserError` if none does."""
    for empire in empires:
        if colony := empire.find_colony(site):
            return empire, colony
    raise UserError("No empire has a colony there.")


def _log_colony_edit(campaign: Campaign, site: Site, template: str) -> None:
    """Log `template` for the holder of `site`, with `{colony}` replaced by the colony's name."""
    empire, colony = get_holder_and_colony(campaign.state.empires, site)
    site_name = campaign.build_seat_view(empire.seat).get_site_name(site)
    campaign.log_edit((empire.seat,), template.replace("{colony}", site_name), colony.hex_index)


def _validate_point_changes(view: View, changes: dict[Site, int]) -> None:
    """Raise `UserError` unless the IP of each colony in `changes` can change by its signed amount."""
    require(view.step is Step.PRODUCTION, NO_POINTS_MESSAGE)
    for site, change in changes.items():
        empire, colony = get_holder_and_colony(view.empires, site)
        require(
            0 <= colony.output + change <= MAX_COLONY_VALUE,
            f"{view.get_site_name(site)} has {colony.output:,} IP, and can hold 0 to {MAX_COLONY_VALUE:,}.",
        )
        new_total = sum(held.output + changes.get(held.site, 0) for held in empire.colonies)
        require(
            new_total >= empire.research_spent,
            f"{view.names[empire.seat]} has already spent {empire.research_spent:,} IP on research.",
        )


class SetPoints(PositionEdit, frozen=True):
    """Set the IP that the colony or entry at `site` has to spend in this production turn."""

    site: Site
    points: int

    def validate_command(self, view: View) -> None:
        _, colony = get_holder_and_colony(view.empires, self.site)
        _validate_point_changes(view, {self.site: self.points - colony.output})
        require(self.points != colony.output, "That is what it has already.")

    def apply_command(self, campaign: Campaign) -> None:
        _, colony = get_holder_and_colony(campaign.state.empires, self.site)
        text = f"The referee changes the IP of {{colony}} from {colony.output:,} to {self.points:,}."
        colony.output = self.points
        _log_colony_edit(campaign, self.site, text)


class TransferPoints(PositionEdit, frozen=True):
    """Move `points` IP between the colonies or entries of any empires, in a production turn."""

    source_site: Site
    target_site: Site
    points: int

    def validate_command(self, view: View) -> None:
        require(self.source_site != self.target_site, "Pick another colony to give them to.")
        _validate_point_changes(view, {self.source_site: -self.points, self.target_site: self.points})
        require(self.points > 0, "Give at least 1 IP.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        source_empire, source_colony = get_holder_and_colony(state.empires, self.source_site)
        target_empire, target_colony = get_holder_and_colony(state.empires, self.target_site)
        source_colony.output -= self.points
        target_colony.output += self.points
        # Each message names the other empire, but not its colony, which may be secret.
        source_name, target_name = state.names[source_empire.seat], state.names[target_empire.seat]
        text = f"The referee takes {self.points:,} IP from {{colony}} for {target_name}."
        _log_colony_edit(campaign, self.source_site, text)
        text = f"The referee brings {self.points:,} IP from {source_name} to {{colony}}."
        _log_colony_edit(campaign, self.target_site, text)


class _YardEdit(PositionEdit, frozen=True):
    """An edit to the yard at `yard_index` in the colony at `site`."""

    site: Site
    yard_index: int

    def _get_yards(self, empires: list[Empire]) -> list[Yard]:
        yards = get_holder_and_colony(empires, self.site)[1].yards
        require(yards, "It has no yards.")
        return yards

    def _get_yard(self, empires: list[Empire]) -> Yard:
        yards = self._get_yards(empires)
        require(0 <= self.yard_index < len(yards), "There is no such yard.")
        return yards[self.yard_index]


class SetYard(_YardEdit, frozen=True):
    """Set a yard's `capacity`. The index after the last adds a yard, and None removes one with its hulls."""

    capacity: int | None

    def validate_command(self, view: View) -> None:
        yards = self._get_yards(view.empires)
        if self.capacity is None or self.yard_index != len(yards):
            require(self._get_yard(view.empires).capacity != self.capacity, "That is its capacity already.")
        if self.capacity is None:
            require(len(yards) > 1, "A colony keeps at least one yard.")
        else:
            prices = [unit.price for unit in view.parts.construction.ship_classes.values()]
            require(self.capacity in prices, "A yard's capacity is the price of a class of ship.")

    def apply_command(self, campaign: Campaign) -> None:
        yards = self._get_yards(campaign.state.empires)
        if self.capacity is None:
            del yards[self.yard_index]
            text = "The referee leaves {colony} one yard fewer."
        elif self.yard_index == len(yards):
            yards.append(Yard(self.capacity))
            text = f"The referee gives {{colony}} a new yard of capacity {self.capacity}."
        else:
            yards[self.yard_index].capacity = self.capacity
            text = f"The referee sets a yard at {{colony}} to capacity {self.capacity}."
        _log_colony_edit(campaign, self.site, text)


def _validate_remaining_points(view: View, kind: str, remaining_points: int) -> None:
    price = view.parts.units[kind].price
    require(1 <= remaining_points <= price, f"That hull has from 1 to {price} points of work left.")


class AddBuild(_YardEdit, frozen=True):
    """Start a free hull of `kind`, which needs `remaining_points` more construction points."""

    kind: str
    remaining_points: int

    def validate_command(self, view: View) -> None:
        capacity = self._get_yard(view.empires).capacity
        require(self.kind in view.parts.construction.ship_classes, f"A yard builds no {self.kind}.")
        price = view.parts.units[self.kind].price
        require(price <= capacity, f"A yard of capacity {capacity} cannot start a hull that costs {price}.")
        _validate_remaining_points(view, self.kind, self.remaining_points)

    def apply_command(self, campaign: Campaign) -> None:
        self._get_yard(campaign.state.empires).hulls.append(Hull(self.kind, self.remaining_points))
        work_text = format_count(self.remaining_points, "point")
        text = f"The referee lays down 1 {self.kind} at {{colony}} with {work_text} of work left."
        _log_colony_edit(campaign, self.site, text)


class ChangeBuild(_YardEdit, frozen=True):
    """Set the `remaining_points` of the hull at `hull_index`, or remove it without a refund if None."""

    hull_index: int
    remaining_points: int | None

    def validate_command(self, view: View) -> None:
        hulls = self._get_yard(view.empires).hulls
        require(0 <= self.hull_index < len(hulls), "There is no such hull.")
        hull = hulls[self.hull_index]
        require(hull.remaining_points != self.remaining_points, "That is what it has left already.")
        if self.remaining_points is not None:
            _validate_remaining_points(view, hull.kind, self.remaining_points)

    def apply_command(self, campaign: Campaign) -> None:
        hulls = self._get_yard(campaign.state.empires).hulls
        hull = hulls[self.hull_index]
        if self.remaining_points is None:
            del hulls[self.hull_index]
            text = f"The referee strikes off the {hull.kind} building at {{colony}} with no refund."
        else:
            hull.remaining_points = self.remaining_points
            work_text = format_count(self.remaining_points, "point")
            text = f"The referee leaves the {hull.kind} building at {{colony}} with {work_text} of work."
        _log_colony_edit(campaign, self.site, text)
