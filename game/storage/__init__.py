"""Persistence: campaign files, backups, settings and the design library."""
