"""Statistics of several clusterings of one data set: references, and sweeps over k."""
