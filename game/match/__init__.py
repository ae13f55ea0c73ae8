"""Running matches: commands, undo, viewers, recovery and simulation."""
