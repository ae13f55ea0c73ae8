"""The parts of a correction's replay that depend on Derek's rules."""
