"""Documented input limits. Input that exceeds one is rejected before it is processed."""

MAX_MAP_SIDE = 500
MAX_STARS = 20_000
MAX_EMPIRES = 12
MAX_SHIPS = 20_000
MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_NAME_LENGTH = 80
MAX_NEWS_LENGTH = 240
MAX_YIELD = 1_000_000
