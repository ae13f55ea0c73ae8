"""The parts of a correction's replay that depend on the rules of Wild Empires."""
