"""Clusterers that follow any shape. They hold all distances, so they work on a sample."""

from collections.abc import Callable, Sequence

import numpy as np

from cvframework.arrays import Array, Floats
from cvframework.selection.coordinates import euclidean_distances, sample_rows

FALL = 4  # an affinity falls by e over so many ranks
ONE_WAY = 0.01  # what a neighbour counts for if it is not mutual
CORE_NEIGHBOURS, LEAST_SIZES = 5, (5, 10, 20, 40, 80, 160)


def spectral(points: Floats, ks: Sequence[int], seed: int) -> dict[int, Array]:
    """Ng, Jordan and Weiss's method on the graph of mutual neighbours, embedded once for all k."""
    from scipy.linalg import eigh
    from scipy.stats import rankdata
    from sklearn.cluster import KMeans

    def cluster(distances: Floats) -> dict[int, Array]:
        ranks, count = rankdata(distances, axis=1).astype(np.float32) - 1, len(distances)
        falls = np.exp(-np.minimum(ranks / FALL, 30), dtype=float)
        affinities = np.minimum(falls, falls.T) + ONE_WAY * np.maximum(falls, falls.T)
        affinities += 1e-6 / (1 + ranks + ranks.T) ** 2  # so that the nearest pieces join first
        scales = affinities.sum(axis=1) ** -0.5
        wanted = max(0, count - max(ks)), count - 1
        axes = eigh(affinities * scales * scales[:, None], subset_by_index=wanted)[1][:, ::-1]

        def labels(embedding: Floats) -> Array:
            model = KMeans(embedding.shape[1], n_init=2, random_state=seed)
            lengths = np.linalg.norm(embedding, axis=1, keepdims=True)
            return np.asarray(model.fit_predict(embedding / lengths))

        return {k: labels(axes[:, :k]) for k in ks}

    return _by_sample(cluster, points)


def hdbscan(points: Floats, ks: Sequence[int], seed: int) -> dict[int, Array]:
    """For each k, the least cluster size that comes nearest to it, and then leaves least noise."""
    from sklearn.cluster import HDBSCAN

    def cluster(distances: Floats) -> dict[int, Array]:
        single = np.zeros(len(distances), np.intp)
        models = (
            HDBSCAN(size, min_samples=CORE_NEIGHBOURS, metric="precomputed", copy=True)
            for size in LEAST_SIZES
            if 2 * size <= len(distances)
        )
        runs = [run for model in models if (run := model.fit_predict(distances)).max() > 0]
        runs.sort(key=lambda run: np.count_nonzero(run < 0))
        return {
            k: min(runs, key=lambda run: abs(run.max() + 1 - k)) if runs and k > 1 else single
            for k in ks
        }

    return _by_sample(cluster, points)


def _by_sample(cluster: Callable[[Floats], dict[int, Array]], points: Floats) -> dict[int, Array]:
    """Cluster a sample by its distances. Every other row takes the label of its nearest."""
    from sklearn.metrics import pairwise_distances_argmin

    sample = points[sample_rows(len(points))]
    found = cluster(euclidean_distances(sample))
    if len(sample) == len(points):
        return found
    nearest = pairwise_distances_argmin(points - sample[0], sample - sample[0])
    return {k: labels[nearest] for k, labels in found.items()}
