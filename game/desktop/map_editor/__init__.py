"""The map editor, which the interface calls the map workshop."""
