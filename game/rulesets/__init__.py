"""The rule systems. None imports another."""
