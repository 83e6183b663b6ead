"""Checks what callers pass, and puts it in the forms that the statistics read."""
