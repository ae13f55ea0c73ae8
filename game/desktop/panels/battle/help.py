"""The battle help topics, formatted with the battle's options and the rule data."""

from game.battle.formatting import format_signed
from game.battle.rule_data import BATTLE_RULES, SHIP_CLASSES
from game.battle.state import Battle, BattleStep
from game.desktop.game_screen.help import read_help_topics
from game.desktop.game_screen.panels import HelpTopic

_TOPIC_BY_STEP = {
    BattleStep.MOVE: "Moving",
    BattleStep.WINGS: "Wings",
    BattleStep.FIRE: "Firing",
    BattleStep.DAMAGE: "Damage",
    BattleStep.OVER: "Ending",
}


def build_help_topics(battle: Battle) -> tuple[list[HelpTopic], int]:
    """Return the help topics, and the index of the topic for the current step."""
    classes_text = "\n".join(
        f"{ship_class.name}: {ship_class.hits} hits, attack {format_signed(ship_class.attack)}, "
        f"move {ship_class.move}, defence {ship_class.defense}. "
        f"Torpedoes {ship_class.torpedoes}; ion shots or wings {ship_class.shots}."
        for ship_class in SHIP_CLASSES
    )
    topics = read_help_topics("battle", battle.options, classes=classes_text, figures=BATTLE_RULES)
    topics = [topic for topic in topics if battle.campaign or topic.title != "In a campaign"]
    return topics, [topic.title for topic in topics].index(_TOPIC_BY_STEP[battle.step])
