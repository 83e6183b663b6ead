"""The built-in indices."""
