"""The projector: a window that shows the public view to the whole table."""
