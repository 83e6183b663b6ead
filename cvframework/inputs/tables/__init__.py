"""From two labelings, or a table of counts, to the contingency table."""
