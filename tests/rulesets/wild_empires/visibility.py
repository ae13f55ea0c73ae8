"""Who may know each stored field of Wild Empires."""

PUBLIC_FIELDS = {
    *("options", "names", "starts", "classes", "owners", "troops", "turn", "phase", "step"),
    *("pending_seats", "finished_seats", "eliminated_seats", "bombarded", "invaded", "displaced_forces"),
    *("outcome", "computers", "solo_seat"),
}
PUBLIC_FRONT_FIELDS = {
    "hex_index",
    "seats",
    "fighting_seats",
    "held_by",
    "decided",
    "last_stand",
    "retreats",
    "trapped",
}


def get_audience(state, path):
    """Return the seats that may know the field at `path`, or None for everyone."""
    match path:
        case (field, *_) if field in PUBLIC_FIELDS:
            return None
        case ("fronts",) | ("forces",) | ("forces", _) | ("forces", _, _, "seat" | "ship_count" | "points"):
            return None
        case ("fronts", _, field, *_) if field in PUBLIC_FRONT_FIELDS:
            return None
        case ("empires",) | ("empires", _, "history", *_) if state.outcome:
            return None
        case ("empires", seat, "seat" | "ships" | "designs", *_):
            fronts = [front for front in state.fronts if seat in front.fighting_seats]
            return (seat, *(combatant for front in fronts for combatant in front.fighting_seats))
        case ("empires", seat, *_):
            return (seat,)
        case ("boards", hex_index, *_):
            return next(front.fighting_seats for front in state.fronts if front.hex_index == hex_index)
    return ()
