"""Sums and extremes of the distances between points, from the pass over tiles."""
