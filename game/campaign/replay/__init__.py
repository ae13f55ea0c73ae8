"""Replaying the journal through the rules with one battle result replaced."""
