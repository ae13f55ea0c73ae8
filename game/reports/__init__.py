"""Rendering of printouts as HTML."""
