"""Round Gaussian clusters at known places."""

import numpy as np

TRIANGLE = [[0, 0], [8, 0], [4, 4 * 3**0.5]]


def round_clusters(centres=TRIANGLE, size=60, seed=0):
    """The points, with a standard deviation of 1, and their true labels."""
    labels = np.repeat(np.arange(len(centres)), size)
    places = np.array(centres, float)[labels]
    return places + np.random.default_rng(seed).normal(size=places.shape), labels
