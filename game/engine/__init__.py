"""Building blocks shared by all rulesets: the protocol, dice, events, options and map layers."""
