"""A skirmish's set-up screen and panels."""
