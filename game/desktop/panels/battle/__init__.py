"""The battle board's panels, for any ruleset that has battles."""
