"""The base class of referee edits, and the edits to treasuries, systems, yards and designs."""

from collections.abc import Callable

from msgspec import field

from game.campaign.edits import BaseEdit, BaseSetTreasury, BaseTransferPoints, get_active_empire
from game.engine.dice import roll_die
from game.errors import UserError, require
from game.maps.hexes import HexIndex
from game.rulesets.derek import movement, sightings, supply
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.empire import Build, Empire
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import View
from game.ships.designs import MAX_DESIGN_VALUE
from game.text import format_count


def _snapshot_visible_ships(campaign: Campaign) -> set[tuple[HexIndex, int, int, bool, bool]]:
    """Return the values that determine how each active ship or base appears to other seats."""
    return {
        (hex_index, empire.seat, ship.id, bool(fleet), ship.must_withdraw)
        for empire in campaign.state.empires
        for ship, hex_index, fleet in empire.iter_ship_locations()
        if fleet or ship.deployed
    }


def run_edit(campaign: Campaign, apply_edit: Callable[[Campaign], None]) -> None:
    """Call `apply_edit`, then update the markers, supply lines and routes that it affects."""
    old_ships = _snapshot_visible_ships(campaign)
    apply_edit(campaign)
    changed_keys = {
        (hex_index, seat) for hex_index, seat, *_ in old_ships ^ _snapshot_visible_ships(campaign)
    }
    sightings.refresh_presence(campaign, changed_keys)
    if campaign.state.phase in (Phase.SET_UP, Phase.ECONOMIC, Phase.MOVEMENT):
        supply.update_supply_lines(campaign)
    for empire in campaign.active_empires:
        campaign.events += movement.cancel_invalid_routes(campaign.build_seat_view(empire.seat))


class Edit(BaseEdit[View, Campaign], frozen=True):
    """A referee's command, after which markers, supply lines and routes are updated."""

    def execute_edit(self, campaign: Campaign, view: View) -> None:
        self.validate_edit(view)
        run_edit(campaign, self.apply_command)


def require_system(view: View, hex_index: HexIndex) -> None:
    """Raise UserError if `hex_index` has no star."""
    require(hex_index in view.starmap.systems, "There is no star there.")


def require_no_pending_contact(view: View, hex_index: HexIndex) -> None:
    """Raise UserError if a contact at `hex_index` awaits declarations or a battle result."""
    is_pending = any(
        contact.hex_index == hex_index and (contact.has_pending_battle or view.phase is Phase.DECLARATION)
        for contact in view.contacts
    )
    require(
        not is_pending, f"Settle the contact at {view.get_hex_name(hex_index)} first, or rewind to before it."
    )


def reveal_yield(campaign: Campaign, empire: Empire, hex_index: HexIndex) -> None:
    """Give `empire` the yield of any system at `hex_index`, rolling it as a survey would if unset."""
    state = campaign.state
    star = campaign.starmap.systems.get(hex_index)
    if star:
        rolled_yield = movement.compute_planet_yield(
            roll_die(state.seed, 10, "yield", hex_index), state.options.planet_value
        )
        empire.yields[hex_index] = state.yields.setdefault(
            hex_index, rolled_yield if star.fixed_yield is None else star.fixed_yield
        )


class SetTreasury(BaseSetTreasury[View, Campaign], Edit, frozen=True):
    """Set the treasury of `seat` to `points`."""

    def validate_command(self, view: View) -> None:
        super().validate_command(view)
        require(self.points != view.empires[self.seat].treasury, "That is what it holds already.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        empire = campaign.state.empires[self.seat]
        text = (
            f"The referee changes the treasury of {state.names[self.seat]} "
            f"from {empire.treasury:,} to {self.points:,}."
        )
        empire.record_transaction(state.turn, "Referee", "Correction", self.points - empire.treasury)
        campaign.log_event((self.seat,), text, tone="warn")


class TransferPoints(BaseTransferPoints[View, Campaign], Edit, frozen=True):
    """Move `points` from one treasury to another."""

    def record_transaction(self, campaign: Campaign, seat: int, label: str, points: int) -> None:
        campaign.state.empires[seat].record_transaction(campaign.state.turn, "Referee", label, points)


class SetOwner(Edit, frozen=True):
    """Give a system and its builds to `seat`, or make it unclaimed if `seat` is None."""

    hex_index: HexIndex = field(name="place")
    seat: int | None

    def validate_command(self, view: View) -> None:
        require_system(view, self.hex_index)
        if self.seat is not None:
            get_active_empire(view, self.seat)
        require(view.owners.get(self.hex_index) != self.seat, "That is its owner already.")
        require(self.seat is not None or len(view.owners) > 1, "Somebody must own a system.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        system_name = campaign.starmap.get_hex_name(self.hex_index)
        builds_with_designs = []
        if (old_seat := state.owners.pop(self.hex_index, None)) is not None:
            old_owner = state.empires[old_seat]
            builds_with_designs = [
                (build, old_owner.designs[build.design])
                for build in old_owner.builds
                if build.hex_index == self.hex_index
            ]
            old_owner.builds = [build for build in old_owner.builds if build.hex_index != self.hex_index]
            if builds_with_designs:
                campaign.log_event(
                    (old_seat,),
                    f"You lose {format_count(len(builds_with_designs), 'unfinished hull')} at {system_name}.",
                    self.hex_index,
                    "bad",
                )
        if self.seat is None:
            campaign.log_event(None, f"The referee makes {system_name} unclaimed.", self.hex_index, "warn")
            return
        new_owner = state.empires[self.seat]
        state.owners[self.hex_index] = self.seat
        reveal_yield(campaign, new_owner, self.hex_index)
        for build, design in builds_with_designs:
            build.ordered = 0  # another empire paid, so it must not be refundable
            new_owner.builds.append(build)
            new_owner.designs[build.design] = design
        campaign.log_event(
            None, f"The referee gives {system_name} to {state.names[self.seat]}.", self.hex_index, "warn"
        )


class SetYield(Edit, frozen=True):
    """Set a system's yield, and notify the empires that know it."""

    hex_index: HexIndex = field(name="place")
    points: int

    def validate_command(self, view: View) -> None:
        require_system(view, self.hex_index)
        require(0 <= self.points <= MAX_DESIGN_VALUE, f"A yield is from 0 to {MAX_DESIGN_VALUE:,}.")
        require(view.yields.get(self.hex_index) != self.points, "That is its yield already.")

    def apply_command(self, campaign: Campaign) -> None:
        state = campaign.state
        informed_empires = [empire for empire in state.empires if self.hex_index in empire.yields]
        for yields in (state.yields, *(empire.yields for empire in informed_empires)):
            yields[self.hex_index] = self.points
        system_name = campaign.starmap.get_hex_name(self.hex_index)
        text = f"The referee sets the yield of {system_name} to {self.points:,}."
        audience = (
            None if self.hex_index in state.homes else tuple(empire.seat for empire in informed_empires)
        )
        campaign.log_event(audience, text, self.hex_index, "warn")


def _validate_due_turn(view: View, due_turn: int) -> None:
    require(
        view.turn < due_turn <= view.turn + 999,
        f"It must be due after this turn, {view.turn}, and within 999 more.",
    )


class AddBuild(Edit, frozen=True):
    """Add a free build, which launches in the first economic phase on or after turn `due`."""

    hex_index: HexIndex = field(name="place")
    design: int
    due: int

    def validate_command(self, view: View) -> None:
        require(self.hex_index in view.owners, "Only an owned system has a yard.")
        require(
            self.design in view.empires[view.owners[self.hex_index]].catalog, "Its owner has no such design."
        )
        _validate_due_turn(view, self.due)

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.state.empires[campaign.state.owners[self.hex_index]]
        # `ordered` is 0, so that it cannot be cancelled for a refund.
        empire.builds.append(Build(empire.allocate_id(), self.design, self.hex_index, 0, self.due))
        build_text = f"{empire.designs[self.design].name} at {campaign.starmap.get_hex_name(self.hex_index)}"
        campaign.log_event(
            (empire.seat,),
            f"The referee lays down {build_text}, due on turn {self.due}.",
            self.hex_index,
            "warn",
        )


def _get_build(empires: list[Empire], build_id: int) -> tuple[Empire, Build]:
    for empire in empires:
        for build in empire.builds:
            if build.id == build_id:
                return empire, build
    raise UserError("There is no such build.")


class ChangeBuild(Edit, frozen=True):
    """Set a build's `due` turn, or remove the build without a refund if `due` is None."""

    build: int
    due: int | None

    def validate_command(self, view: View) -> None:
        require(_get_build(view.empires, self.build)[1].due != self.due, "That is when it is due already.")
        if self.due is not None:
            _validate_due_turn(view, self.due)

    def apply_command(self, campaign: Campaign) -> None:
        empire, build = _get_build(campaign.state.empires, self.build)
        yard_name = campaign.starmap.get_hex_name(build.hex_index)
        build_text = f"the {empire.designs[build.design].name} building at {yard_name}"
        if self.due is None:
            empire.builds.remove(build)
        else:
            build.due = self.due
        text = (
            f"strikes off {build_text}" if self.due is None else f"makes {build_text} due on turn {self.due}"
        )
        campaign.log_event((empire.seat,), f"The referee {text}.", build.hex_index, "warn")


class JudgeDesign(Edit, frozen=True):
    """Approve or reject a design that `seat` has submitted."""

    seat: int
    design: int
    approved: bool

    def validate_command(self, view: View) -> None:
        require(
            self.design in get_active_empire(view, self.seat).unapproved,
            "That design is not waiting for approval.",
        )

    def apply_command(self, campaign: Campaign) -> None:
        empire = campaign.state.empires[self.seat]
        design_name = empire.designs[self.design].name
        empire.unapproved.remove(self.design)
        if self.approved:
            empire.catalog.append(self.design)
        else:
            del empire.designs[self.design]
        campaign.log_event(
            (self.seat,),
            f"The referee {'approves' if self.approved else 'turns down'} the design {design_name}.",
            tone="warn",
        )
