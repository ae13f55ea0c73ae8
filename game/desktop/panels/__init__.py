"""The panels of each ruleset, and the components that they share."""
