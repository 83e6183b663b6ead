"""K-means over a range of k. Local optima put false bends in a curve, so neighbours help."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from cvframework.arrays import Array, Floats
from cvframework.runtime.progress import progress

RESTARTS = 2
CANDIDATES = 30  # points tried as the place for a new centre
OVERSHOOT = 2  # how far past the largest k to go, so that it too can be reached by merging


def kmeans_sweep(points: Floats, ks: Sequence[int], seed: int) -> dict[int, Array]:
    """For each k the best of: fresh starts, the k below plus a centre, the k above less one."""
    from sklearn.cluster import KMeans

    def fit(k: int, start: Any = "k-means++", starts: int = 1) -> Any:
        return KMeans(k, init=start, n_init=starts, random_state=seed).fit(points)

    def better(*fits: Any) -> Any:
        return min(fits, key=lambda fitted: fitted.inertia_)

    points = points - points.mean(axis=0)
    most = count_distinct(points, max(ks) + OVERSHOOT)
    steps = sorted({min(k, most) for k in (1, *ks, max(ks) + 1, max(ks) + OVERSHOOT)})
    neighbours = list(pairwise(steps))
    random, best = np.random.default_rng(seed), {1: fit(1)}
    with progress(2 * len(neighbours), "Clustering") as advance:
        for below, k in neighbours:
            best[k] = better(fit(k, _grow(best[below], points, k, random)), fit(k, starts=RESTARTS))
            advance()
        for k, above in reversed(neighbours[1:]):
            best[k] = better(best[k], fit(k, _shrink(best[above], k)))
            advance()
    return {k: best[min(k, most)].labels_ for k in ks}


def count_distinct(points: Floats, most: int) -> int:
    """How many different rows there are, counting no further than `most`."""
    seen = set()
    for row in points:
        seen.add((row + 0.0).tobytes())  # adding zero turns -0.0 into 0.0
        if len(seen) == most:
            break
    return len(seen)


def _grow(fitted: Any, points: Floats, k: int, random: np.random.Generator) -> Floats:
    """Add centres, each at the candidate point that takes most off the squared error."""
    from scipy.spatial.distance import cdist

    centres = list(fitted.cluster_centers_)
    errors = np.square(points - fitted.cluster_centers_[fitted.labels_]).sum(axis=1)
    while len(centres) < k:
        candidates = points[random.choice(len(points), CANDIDATES, p=errors / errors.sum())]
        remaining = np.minimum(errors, cdist(candidates, points, "sqeuclidean"))
        chosen = remaining.sum(axis=1).argmin()
        centres.append(candidates[chosen])
        errors = remaining[chosen]
    return np.array(centres)


def _shrink(fitted: Any, k: int) -> Floats:
    """Merge centres, each time the two that add least to the squared error."""
    from scipy.spatial.distance import cdist

    centres = fitted.cluster_centers_.copy()
    sizes = np.maximum(np.bincount(fitted.labels_, minlength=len(centres)), 1)
    while len(centres) > k:
        costs = cdist(centres, centres, "sqeuclidean") / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(costs, np.inf)
        kept, gone = pair = list(np.unravel_index(costs.argmin(), costs.shape))
        centres[kept] = np.average(centres[pair], axis=0, weights=sizes[pair])
        sizes[kept] += sizes[gone]
        centres, sizes = np.delete(centres, gone, axis=0), np.delete(sizes, gone)
    return np.asarray(centres)
