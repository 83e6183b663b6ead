"""Makes reference partitions, by clustering random subsets of the rows."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from cvframework.arrays import Ints
from cvframework.engine.stability import Reference
from cvframework.errors import InputError, whole_number
from cvframework.inputs.labels import Labels, read_labels
from cvframework.selection.clusterers import draw_seed, own_k, read_clusterer

BOOTSTRAP_SHARE = 0.5  # a subset of this size varies as much as a bootstrap sample does
REFILLS = 20  # about how many of the subsets are also clustered with their rows repeated
IGNORE_REPEATS = ("kmeans", "ward", "gmm")  # these cluster a subset as they would two copies of it


@dataclass(frozen=True, eq=False)
class Subsample(Reference):
    """A reference that `resample` made.

    A clusterer that counts points or neighbours misses a group that the subset has left too small.
    Repeating the rows restores the counts and adds no information, so it shows where that happened.
    """

    total: int = field()
    refilled: Any  # the labels of the same rows when they are repeated, if that was tried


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

    Parameters
    ----------
    data : array-like
        A row for each point.
    clusterer : str, estimator or callable
        The name of a clusterer; the `.clusterer` of `choose_k`; a scikit-learn style estimator; or
        a function that returns labels, of (data), or of (data, k) if `k` is given.
    k : int, optional
        The number of clusters. None leaves an estimator's own, or the one that was chosen.
    runs : int
        How many subsets. About 20 of them are clustered again with their rows repeated, by which
        `stability` tells a cluster that is too small to test from one that is unstable.
    fraction : float
        The share of the rows in each, drawn without replacement.
    seed : int
        Decides the subsets and the clusterer's starts, whatever the number of threads.

    Returns
    -------
    list of Reference
        The rows of each subset, and their labels.
    """
    points, cluster = read_clusterer(data, clusterer, seed)
    k = own_k(clusterer, k)
    if not (isinstance(fraction, Real) and 0 < fraction <= 1):
        raise InputError(f"fraction is {fraction!r}. Give a share above 0, up to 1.")
    total = points.shape[0]
    size = max(1, round(fraction * total))
    if k is not None and whole_number(k, "k", 1) > size:
        raise InputError(f"k is {k}, but a subset has {size} rows. Lower k, or raise fraction.")

    def labels_of(rows: Ints, seed: int) -> Any:
        subset = points[np.ix_(rows, rows)] if cluster.pairwise else points[rows]
        return cluster(subset, [k], seed)[k]

    def reference(random: np.random.Generator) -> Reference:
        rows, start = np.sort(random.choice(total, size, replace=False)), draw_seed(random)
        labels, refilled = labels_of(rows, start), None
        if size == total or (isinstance(clusterer, str) and clusterer in IGNORE_REPEATS):
            refilled = labels
        elif random.random() < REFILLS / runs:
            repeats = random.permutation(rows)[: total - size]
            refilled = read_labels(labels_of(np.append(rows, repeats), start), "labels")
            refilled = Labels(refilled.codes[:size], refilled.names)
        return Subsample(rows, labels, total, refilled)

    return cluster.repeat(reference, runs, seed)
