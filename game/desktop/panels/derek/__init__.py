"""The panels of Derek's campaign."""
