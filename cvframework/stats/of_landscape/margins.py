"""How far each point is from the border of its territory."""

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.runtime.compiled import compiled
from cvframework.stats.definition import statistic
from cvframework.stats.of_landscape.borders import Nearness
from cvframework.stats.of_landscape.territories import Territories, territories

NEIGHBOURS_PER_DIMENSION = 5  # more of them average out the noise of the other dimensions


@statistic(territories)
def local_nearness(land: Territories) -> Nearness:
    """By the mean distance to the few nearest points of a territory, the point itself apart."""
    distances, partition = land.landscape.distances, land.partition
    count = min(NEIGHBOURS_PER_DIMENSION * land.landscape.dimension, partition.sizes.min() / 2)
    order = distances.argsort(axis=1)
    means = _nearest_means(distances, order, partition.codes, partition.weights, count)
    return Nearness.of(means, partition.codes)


@compiled
def _nearest_means(
    distances: Floats, order: Ints, codes: Ints, masses: Floats, count: float
) -> Floats:
    means = np.zeros((len(codes), codes.max() + 1))
    for i in range(len(codes)):
        seen = np.zeros(means.shape[1])
        seen[codes[i]] = -min(1.0, count)
        for j in order[i]:
            below = seen[codes[j]]
            if below < count:
                seen[codes[j]] += masses[j]
                overlap = min(seen[codes[j]], count) - max(below, 0.0)
                if overlap > 1e-9 * count:  # less is rounding error
                    means[i, codes[j]] += distances[i, j] * overlap / count
    return means
