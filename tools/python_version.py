"""Exit with a message on a Python older than `.python-version`. This module must parse on any Python 3."""

import sys
from pathlib import Path


def require_supported_python() -> None:
    """Raise SystemExit, naming both versions, if the running interpreter is too old."""
    required_version = (Path(__file__).parent.parent / ".python-version").read_text(encoding="ascii").strip()
    if sys.version_info[:2] < tuple(map(int, required_version.split("."))):
        sys.exit(
            f"Hexreach needs Python {required_version} or later, and this is {sys.version.split()[0]}: "
            f"install it, then run it as python{required_version} main.py "
            f"or make play PYTHON=python{required_version}."
        )


if __name__ == "__main__":
    require_supported_python()
