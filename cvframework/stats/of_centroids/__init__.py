"""Statistics of centroids and scatter, from passes over the rows."""
