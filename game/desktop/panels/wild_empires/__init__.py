"""The panels of Wild Empires."""
