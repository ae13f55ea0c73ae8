"""The panels of Conquest."""
