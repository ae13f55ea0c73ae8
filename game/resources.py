"""Paths of the shipped files: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent
_IS_INSTALLED = (_PACKAGE_DIRECTORY / "assets").is_dir()

ASSETS_DIRECTORY = _PACKAGE_DIRECTORY / "assets" if _IS_INSTALLED else _PACKAGE_DIRECTORY.parent / "assets"
MAPS_DIRECTORY = _PACKAGE_DIRECTORY / "shipped_maps" if _IS_INSTALLED else _PACKAGE_DIRECTORY.parent / "maps"


def read_name_list(kind: str) -> list[str]:
    """Return the lines of the asset `names/<kind>.txt`."""
    return (ASSETS_DIRECTORY / "names" / f"{kind}.txt").read_text(encoding="utf-8").splitlines()
