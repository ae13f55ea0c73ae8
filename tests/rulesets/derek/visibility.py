"""Who may know each stored field of Derek's campaign."""

PUBLIC_FIELDS = {
    *("options", "names", "homes", "owners", "turn", "phase", "pending_seats", "finished_seats"),
    *("eliminated_seats", "bases", "mothballed_bases", "outcome", "computers", "solo_seat", "guided"),
}
PUBLIC_CONTACT_FIELDS = {
    "hex_index",
    "seats",
    "declarations",
    "pursuits",
    "combatant_seats",
    "fought",
    "held_by",
}


def get_audience(state, path):
    """Return the seats that may know the field at `path`, or None for everyone."""
    combatants_by_hex = {
        contact.hex_index: contact.combatant_seats for contact in state.contacts if contact.has_pending_battle
    }
    match path:
        case (field, *_) if field in PUBLIC_FIELDS:
            return None
        case ("contacts",) | ("die_requests",) | ("die_requests", _, "sides" | "label"):
            return None
        case ("contacts", _, field, *_) if field in PUBLIC_CONTACT_FIELDS:
            return None
        case ("presence", *_) if state.options.fleets_seen != "hidden":
            return None
        case ("yields", hex_index) if hex_index in state.homes:
            return None
        case ("empires",) | ("empires", _, "history", *_) if state.outcome:
            return None
        case ("empires", seat, "seat" | "fleets" | "designs", *_):
            return (
                seat,
                *(combatant for seats in combatants_by_hex.values() if seat in seats for combatant in seats),
            )
        case ("empires", seat, *_):
            return (seat,)
        case ("boards", hex_index, *_):
            return combatants_by_hex[hex_index]
        case ("striking", index, *_):
            return state.striking[index].victim, state.striking[index].captor
    return ()
