"""Threads, progress bars and compiled loops: how work runs, whatever the work is."""
