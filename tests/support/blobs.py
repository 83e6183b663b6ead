"""Generated data for the tests of internal indices."""

import numpy as np


def blobs(n=60, features=3, k=4, *, gap=3.0, seed=0):
    """Gaussian clusters of uneven sizes, none of them empty, in shuffled rows."""
    random = np.random.default_rng(seed)
    labels = random.permutation(
        np.r_[np.arange(k), np.arange(k), random.integers(k, size=n - 2 * k)]
    )
    return gap * random.normal(size=(k, features))[labels] + random.normal(
        size=(n, features)
    ), labels
