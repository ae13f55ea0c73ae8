"""Tactical battles: the rules, the AI, and their resolution within a campaign."""
