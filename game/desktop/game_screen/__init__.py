"""The in-game interface shared by all rulesets: top bar, map, side panel, curtain and log."""
