"""Piped output is UTF-8 whatever the system's code page is."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = "import sys; from game.cli import main; sys.exit(main())"


@pytest.mark.parametrize(
    "arguments", [["show", "Война.hexreach", "--as", "public"], ["Война"]], ids=["user error", "usage"]
)
def test_piped_standard_error_is_utf_8(arguments):
    process = subprocess.run(
        [sys.executable, "-c", PROGRAM, *arguments],
        capture_output=True,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert process.returncode == 2
    assert "Война" in process.stderr.decode("utf-8")
