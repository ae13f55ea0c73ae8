"""Hexes, the starmap, lanes, and reading and writing Tiled maps."""
