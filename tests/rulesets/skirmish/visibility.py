"""Who may know each stored field of a skirmish."""


def get_audience(state, path):
    """Return the seats that may know the field at `path`, or None for everyone."""
    return None if path[0] in ("battle", "closed") else ()
