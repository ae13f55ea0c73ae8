"""The help topics, formatted with the campaign's options."""

from game.desktop.game_screen.help import read_help_topics
from game.desktop.game_screen.panels import HelpTopic
from game.rulesets.derek.state import Phase
from game.rulesets.derek.view import View
from game.text import format_count

_TOPIC_BY_PHASE = {
    Phase.SET_UP: "Set-up",
    Phase.ECONOMIC: "Economic phase",
    Phase.MOVEMENT: "Movement",
    Phase.DECLARATION: "Contacts",
    Phase.RESOLUTION: "Battles",
    Phase.OVER: "Control and victory",
}


def build_help_topics(view: View) -> tuple[list[HelpTopic], int]:
    """Return the help topics, and the index of the topic for the current phase."""
    options = view.options
    turn_limit_text = f"After turn {options.turn_limit} the most systems win, then the most income."
    topics = read_help_topics(
        "derek",
        options,
        to_win=view.systems_to_win,
        systems=len(view.starmap.systems),
        interval=format_count(options.economic_interval, "turn").removeprefix("1 "),
        hexes=format_count(options.jump_range, "hex", "hexes"),
        last_turn=turn_limit_text if options.turn_limit else "",
    )
    return topics, [topic.title for topic in topics].index(_TOPIC_BY_PHASE[view.phase])
