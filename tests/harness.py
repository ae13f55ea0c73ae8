"""An in-memory game of any ruleset. As in `Match`, each command is applied to a copy of the state."""

import msgspec

from game import catalog
from game.engine.events import PUBLIC, Viewer
from game.engine.seats import Seat
from game.maps.generator import compute_default_map_size, generate_starmap
from game.maps.starmap import EMPTY_STARMAP
from game.match.seats import DEFAULT_EMPIRE_NAMES, find_pending_computer


def copy_state(state):
    return msgspec.json.decode(msgspec.json.encode(state), type=type(state))


class GameHarness:
    def __init__(self, ruleset_name, player_kinds=("human", "human"), starmap=None, seed=1, **options):
        self.rules = catalog.load_ruleset(ruleset_name)
        options = self.rules.options_type(**options)
        if starmap is None and (jump_range := self.rules.get_jump_range(options)):
            starmap = generate_starmap(
                *compute_default_map_size(len(player_kinds), jump_range), len(player_kinds), seed, jump_range
            )
        self.starmap = starmap or EMPTY_STARMAP
        seats = [*map(Seat, DEFAULT_EMPIRE_NAMES, player_kinds, strict=False)]
        self.state, self.events = self.rules.create_state(self.starmap, seats, options, seed)

    @property
    def status(self):
        return self.rules.get_status(self.state)

    def get_view(self, viewer=PUBLIC):
        """Return the view for `viewer`, which is a `Viewer` or a seat index."""
        viewer = Viewer((viewer,)) if isinstance(viewer, int) else viewer
        return self.rules.build_view(self.starmap, self.state, viewer)

    def apply_command(self, viewer, *commands):
        """Apply `commands` as `viewer`, a `Viewer` or a seat index, and return the new events."""
        viewer = Viewer((viewer,)) if isinstance(viewer, int) else viewer
        first_event_index = len(self.events)
        for command in commands:
            state = copy_state(self.state)
            self.events += self.rules.apply_command(self.starmap, state, viewer, command)
            self.state = state
        return self.events[first_event_index:]

    def choose_ai_command(self):
        """Return the next computer player's viewer and the command that it chooses."""
        viewer = find_pending_computer(self.status) or PUBLIC
        return viewer, self.rules.choose_command(self.get_view(viewer))

    def get_log_text(self, seat):
        return " ".join(
            event.text for event in self.events if event.audience is None or seat in event.audience
        )
