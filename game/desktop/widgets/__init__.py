"""Immediate-mode widgets. Screens repaint themselves from their data after each change."""
