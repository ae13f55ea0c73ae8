"""Hexreach: starship campaigns on a hex map."""

import os

# Importing pygame, as pytmx also does, prints a banner that would corrupt `--json` output.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
