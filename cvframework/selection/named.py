"""The clusterers that have a name. Each labels the points for several k at once."""

from collections.abc import Sequence

import numpy as np

from cvframework.arrays import Array, Floats
from cvframework.errors import InputError
from cvframework.selection.kmeans import kmeans_sweep
from cvframework.selection.shapes import hdbscan, spectral
from cvframework.stats.of_reclustering.sweep import group_means

MOST_WARD_POINTS = 20_000  # SciPy's linkage holds every distance: 1.6 GB for each copy
RIDGE = 1e-6  # added to each variance of a mixture, as a share of the widest column's


def _ward(points: Floats, ks: Sequence[int], seed: int) -> dict[int, Array]:
    from scipy.cluster.hierarchy import fcluster, linkage, maxdists

    if len(points) > MOST_WARD_POINTS:
        raise InputError(
            f"data has {len(points):,} rows, and 'ward' takes at most {MOST_WARD_POINTS:,}, as it "
            "holds every distance. Use 'kmeans', or a sample of the rows."
        )
    if len(points) == 1:
        return {k: np.zeros(1, np.intp) for k in ks}
    tree = linkage(points, "ward")
    # Merges are cut by their order: by height, equal ones could not be told apart.
    tree[:, 2] = np.arange(len(tree)) * (maxdists(tree) > 0)
    return {k: fcluster(tree, k, "maxclust") - 1 for k in ks}


def _gmm(points: Floats, ks: Sequence[int], seed: int) -> dict[int, Array]:
    from sklearn.mixture import GaussianMixture

    points = (points - points.mean(axis=0)) / (points.std(axis=0).max() or 1)
    found = kmeans_sweep(points, ks, seed)
    for k, start in found.items():
        if start.any():
            means, sizes = group_means(points, start), np.bincount(start)
            residuals = points - means[start]
            pooled = residuals.T @ residuals / len(points) + RIDGE * np.eye(points.shape[1])
            mixture = GaussianMixture(
                len(means),
                reg_covar=RIDGE,
                init_params="random_from_data",  # the cheapest: all that it sets is replaced
                weights_init=sizes / len(points),
                means_init=means,
                precisions_init=np.repeat([np.linalg.inv(pooled)], len(means), axis=0),
                random_state=seed,
            )
            found[k] = mixture.fit_predict(points)
    return found


NAMED = {
    "kmeans": kmeans_sweep,
    "ward": _ward,
    "gmm": _gmm,
    "spectral": spectral,
    "hdbscan": hdbscan,
}
TRIED = "kmeans", "spectral", "hdbscan"  # by default: for round, connected and dense clusters
