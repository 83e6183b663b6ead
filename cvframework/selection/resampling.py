"""Makes reference partitions, by clustering random subsets of the rows."""

from numbers import Real
from typing import Any

import numpy as np

from cvframework.engine.stability import Reference
from cvframework.errors import InputError, whole_number
from cvframework.selection.clusterers import draw_seed, read_clusterer

BOOTSTRAP_SHARE = 0.5  # a subset of this size varies as much as a bootstrap sample does


def resample(
    data: Any,
    clusterer: Any,
    *,
    k: int | None = None,
    runs: int = 50,
    fraction: float = BOOTSTRAP_SHARE,
    seed: int = 0,
) -> list[Reference]:
    """Cluster random subsets of the rows, as references for `stability`.

    Args:
        data: a row for each point.
        clusterer: "kmeans", "ward" or "gmm" with `k`; a scikit-learn style estimator; or a
            function that returns labels, of (data), or of (data, k) if `k` is given.
        k: the number of clusters. None leaves an estimator's own.
        runs: how many subsets.
        fraction: the share of the rows in each, drawn without replacement.
        seed: decides the subsets and the clusterer's starts, whatever the number of threads.
    """
    points, cluster = read_clusterer(data, clusterer, seed)
    if not (isinstance(fraction, Real) and 0 < fraction <= 1):
        raise InputError(f"fraction is {fraction!r}. Give a share above 0, up to 1.")
    total = points.shape[0]
    size = max(1, round(fraction * total))
    if k is not None and whole_number(k, "k", 1) > size:
        raise InputError(f"k is {k}, but a subset has {size} rows. Lower k, or raise fraction.")

    def reference(random: np.random.Generator) -> Reference:
        rows = np.sort(random.choice(total, size, replace=False))
        subset = points[np.ix_(rows, rows)] if cluster.pairwise else points[rows]
        return Reference(rows, cluster(subset, [k], draw_seed(random))[k], total)

    return cluster.repeat(reference, runs, seed)
