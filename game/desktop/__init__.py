"""The desktop interface. Only this package imports pygame."""
