"""Statistics of the order of all distances."""
