"""Imported at startup by every Python process that a test starts, as this directory is on PYTHONPATH."""

from seeding import seed_child_process

seed_child_process()
