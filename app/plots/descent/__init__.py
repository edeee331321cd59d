"""The error surface, and the paths of descent on it."""
