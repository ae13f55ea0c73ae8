"""Confidence intervals for measured proportions."""

from math import sqrt


def compute_wilson_interval(win_count: int, game_count: int) -> tuple[float, float]:
    """Return the bounds of the 95% Wilson score interval for `win_count / game_count`."""
    z_score = 1.96
    center = (win_count + z_score * z_score / 2) / (game_count + z_score * z_score)
    half_width = (
        z_score
        * sqrt(win_count * (game_count - win_count) / game_count + z_score * z_score / 4)
        / (game_count + z_score * z_score)
    )
    return max(0, center - half_width), min(1, center + half_width)
