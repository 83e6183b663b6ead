"""Statistics of the contingency table, for external indices."""
