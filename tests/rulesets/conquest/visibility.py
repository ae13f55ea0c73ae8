"""Who may know each stored field of Conquest."""

PUBLIC_FIELDS = {
    *("options", "names", "turn", "step", "seat", "pending_seats", "finished_seats"),
    *("presence", "posts", "growth_die", "outcome", "computers", "solo_seat", "eliminated_seats"),
}


def get_audience(state, path):
    """Return the seats that may know the field at `path`, or None for everyone."""
    match path:
        case (field, *_) if field in PUBLIC_FIELDS:
            return None
        case ("empires",) | ("empires", _, "entry"):
            return None
        case ("empires", seat, *_):
            return (seat,)
        case ("history", *_) if state.outcome:
            return None
        case ("attacked", *_):
            return (state.seat,)
        # The seats in a battle are public, so that their players can be called to the screen.
        case ("battle",) | ("battle", "attacker" | "defender", "seat"):
            return None
        # The hex of a space battle between two empires is public; the site of a colony attack is not.
        case ("battle", "hex_index" | "site") if len(state.battle.seats) > 1 and state.battle.site is None:
            return None
        # This includes each side's `volleys`, the dice of the latest round.
        case ("battle", *_):
            return state.battle.seats
    return ()
