"""Rendering of star maps and battle maps, with panning and zooming."""
