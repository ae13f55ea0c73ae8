"""Scans, secret declarations and their joint reveal."""

from msgspec import field
from msgspec.structs import replace

from game.engine.events import Die, Event
from game.errors import require
from game.maps.hexes import HexIndex
from game.rulesets.derek.campaign import Campaign
from game.rulesets.derek.commands import Order
from game.rulesets.derek.empire import Declaration, Empire, Scan
from game.rulesets.derek.sightings import count_apparent_classes, format_class_counts
from game.rulesets.derek.state import Contact, Phase, Pursuit
from game.rulesets.derek.view import SeatView, list_fighting_ships
from game.text import format_list

MIN_UNMASK_ROLL = 3
MIN_PURSUIT_ROLL = 6
DECLARATION_VERBS = {
    Declaration.ENGAGE: "engages",
    Declaration.WITHDRAW: "withdraws",
    Declaration.STAND_OFF: "stands off",
}


def detect_contacts(campaign: Campaign) -> None:
    """Create a contact in each hex with ships of several seats, scan each force, and cancel routes."""
    state = campaign.state
    for hex_index, presences in state.presence.items():
        if len(presences) < 2:
            continue
        seats = tuple(presence.seat for presence in presences)
        hex_name = campaign.starmap.get_hex_name(hex_index)
        state.contacts.append(Contact(hex_index, seats))
        campaign.log_event(
            None,
            f"Contact at {hex_name}: {format_list((state.names[seat] for seat in seats), 12)}.",
            hex_index,
            "warn",
        )
        empires = [state.empires[seat] for seat in seats]
        for empire in empires:
            empire.scans[hex_index] = [
                _scan_force(campaign, hex_index, empire, rival) for rival in empires if rival is not empire
            ]
            for fleet in empire.fleets:
                if fleet.hex_index == hex_index and fleet.route:
                    fleet.route = []
                    campaign.log_event(
                        (empire.seat,), f"The contact halts {fleet.name} at {hex_name}.", hex_index, "warn"
                    )


def _scan_force(campaign: Campaign, hex_index: HexIndex, empire: Empire, rival: Empire) -> Scan:
    """Return and log the scan that `empire` makes of the ships of `rival` at `hex_index`."""
    state = campaign.state
    ships = rival.list_active_ships(hex_index)
    sensors = empire.get_best_sensors(empire.list_active_ships(hex_index))
    unmasked, sensor_text = False, ""
    dice: tuple[Die, ...] = ()
    if state.options.sensor_scans:
        # Both dice are always rolled, because a request for a real die would reveal the equipment.
        purpose = state.turn, hex_index, empire.seat, rival.seat
        sensor_die, ecm_die = (campaign.roll_die(6, "A scan", kind, *purpose) for kind in ("sensors", "ecm"))
    if state.options.sensor_scans and sensors != "none":
        # Only the sensor die is shown: a second would reveal the rival's ECM.
        dice = (sensor_die,)
        has_ecm = any(rival.get_design(ship).ecm for ship in ships)
        sensor_bonus = 2 if sensors == "superior" else 0
        ecm_penalty = ecm_die.face if has_ecm else 0
        unmasked = sensor_die.face + sensor_bonus - ecm_penalty >= MIN_UNMASK_ROLL
        sensor_text = " Sensors confirm it." if unmasked else " Sensors cannot confirm it."
    scan = Scan(rival.seat, count_apparent_classes(rival, ships, unmasked), unmasked)
    text = (
        f"Scan of {state.names[rival.seat]} at {campaign.starmap.get_hex_name(hex_index)}: "
        f"{format_class_counts(scan.classes)}."
    )
    campaign.log_event((empire.seat,), text + sensor_text, hex_index, dice=dice)
    return scan


def list_undeclared_hexes(view: SeatView) -> list[HexIndex]:
    """Return the contacts at which the viewer has active ships and has not yet declared."""
    return [
        hex_index
        for hex_index in view.own_empire.scans
        if hex_index not in view.own_empire.declarations and view.own_empire.list_active_ships(hex_index)
    ]


class Declare(Order, frozen=True):
    """Set the declaration at a contact. It can be changed until the player finishes the phase."""

    allowed_phases = (Phase.DECLARATION,)
    wrong_phase_message = "There is nothing to declare until fleets have met."

    hex_index: HexIndex = field(name="place")
    declaration: Declaration

    def validate_command(self, view: SeatView) -> None:
        ships = view.own_empire.list_active_ships(self.hex_index)
        require(
            self.hex_index in view.own_empire.scans and ships, "You have no active ships at a contact there."
        )
        if self.declaration is Declaration.ENGAGE:
            require(not all(ship.arrears for ship in ships), "Ships in arrears cannot engage.")
        elif self.declaration is Declaration.WITHDRAW:
            require(any(map(view.own_empire.can_jump, ships)), "None of your ships here can jump.")
            require(view.lanes.get_neighbors(self.hex_index), "No lane leads away from here.")

    def apply_command(self, view: SeatView) -> list[Event]:
        view.own_empire.declarations[self.hex_index] = self.declaration
        return []


def reveal_declarations(campaign: Campaign) -> None:
    """Publish each contact's declarations, roll pursuits, and determine which seats fight."""
    state = campaign.state
    for contact in state.contacts:
        hex_index = contact.hex_index
        hex_name = campaign.starmap.get_hex_name(contact.hex_index)
        empires = [
            state.empires[seat] for seat in contact.seats if hex_index in state.empires[seat].declarations
        ]
        contact.declarations = {empire.seat: empire.declarations[hex_index] for empire in empires}
        declaration = [
            f"{state.names[seat]} {DECLARATION_VERBS[declaration_texts]}"
            for seat, declaration_texts in contact.declarations.items()
        ]
        campaign.log_event(
            None, f"At {hex_name}, {format_list(declaration, 12) or 'nobody is left to declare'}.", hex_index
        )
        engaging_seats = [
            seat for seat, declaration in contact.declarations.items() if declaration is Declaration.ENGAGE
        ]
        for empire in empires:
            if contact.declarations[empire.seat] is Declaration.WITHDRAW:
                for ship in empire.list_active_ships(hex_index):
                    ship.must_withdraw = empire.can_jump(ship)
                if state.options.pursuit:
                    _roll_pursuits(campaign, contact, empire.seat, engaging_seats)
        fighting_seats = tuple(empire.seat for empire in empires if list_fighting_ships(empire, contact))
        if engaging_seats and len(fighting_seats) > 1:
            contact.combatant_seats = fighting_seats


def _roll_pursuits(campaign: Campaign, contact: Contact, quarry_seat: int, pursuer_seats: list[int]) -> None:
    state = campaign.state
    hex_name = campaign.starmap.get_hex_name(contact.hex_index)
    for seat in pursuer_seats:
        label = f"{state.names[seat]} pursues {state.names[quarry_seat]} at {hex_name}"
        die = campaign.roll_die(6, label, "pursuit", state.turn, contact.hex_index, seat, quarry_seat)
        pursuit = Pursuit(seat, quarry_seat, die, die.face >= MIN_PURSUIT_ROLL)
        contact.pursuits.append(pursuit)
        campaign.log_event(None, format_pursuit(state.names, pursuit), contact.hex_index, dice=(die,))
        if pursuit.caught:
            return


def format_pursuit(names: list[str], pursuit: Pursuit) -> str:
    """Return a sentence stating the result of `pursuit`. `names` is indexed by seat."""
    return (
        f"{names[pursuit.pursuer]} {'catches' if pursuit.caught else 'fails to catch'} "
        f"{names[pursuit.quarry]}."
    )


def clear_contacts(campaign: Campaign) -> None:
    """End all contacts. Each empire keeps its scans for one turn, marked with which forces retreated."""
    state = campaign.state
    retreated_forces = {
        (contact.hex_index, seat)
        for contact in state.contacts
        for seat, declaration in contact.declarations.items()
        if declaration is Declaration.WITHDRAW
        or (seat in contact.combatant_seats and contact.held_by not in (None, seat))
    }
    for empire in state.empires:
        empire.last_turns_scans = {
            hex_index: [replace(scan, retreated=(hex_index, scan.seat) in retreated_forces) for scan in scans]
            for hex_index, scans in empire.scans.items()
        }
        empire.scans, empire.declarations = {}, {}
    state.contacts = []
