"""Poses the problem of choosing among clusterings with different numbers of clusters."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix, read_only
from cvframework.engine.problem import Problem
from cvframework.engine.stability import read_clusters, read_labelings
from cvframework.errors import InputError
from cvframework.inputs.alignment import align, check_length
from cvframework.inputs.data import is_sparse, read_data
from cvframework.metrics.choice import MetricLike, read_points
from cvframework.stats.of_reclustering.sweep import Sweep, Trial, sweep

MOST_DENSE_VALUES = 2**26  # half a gigabyte


def sweep_problem(
    data: Any,
    labelings: dict[int, Any],
    *,
    noise: object = "auto",
    run_trials: Callable[[Trial, int], list[Any]] | None = None,
) -> Problem:
    """`labelings` is what `by_cluster_count` returns."""
    points = read_only(as_dense(read_data(data)))
    codes = {k: read_only(as_groups(labels, noise)) for k, labels in labelings.items()}
    return Problem({sweep: Sweep(points, codes, run_trials)})


def counted_labelings(
    data: Any, labelings: Any, noise: object, metric: MetricLike = "euclidean"
) -> Iterator[tuple[Any, int, Any]]:
    """Each labeling's name, its number of clusters, and its labels in the data's row order."""
    rows = len(read_points(data, metric)[0])
    for key, labels in read_labelings(labelings, "labelings").items():
        name = f"labelings[{key!r}]"
        labels = align({"data": data, name: labels})[1]
        codes, census = read_clusters(labels, name, noise)
        check_length(name, len(codes), "data", rows)
        if not len(census.sizes):
            raise InputError(f"{name} is all noise, so it has no k. Leave it out.")
        yield key, len(census.sizes), labels


def by_cluster_count(data: Any, labelings: Any, noise: object = "auto") -> dict[int, Any]:
    """The labelings, keyed by their rising number of clusters."""
    found: dict[int, Any] = {}
    names: dict[int, Any] = {}
    for name, k, labels in counted_labelings(data, labelings, noise):
        if k in found:
            raise InputError(
                f"labelings[{names[k]!r}] and labelings[{name!r}] both have {k} clusters. Give one "
                "labeling for each k, or give them all to choose_k."
            )
        found[k], names[k] = labels, name
    return dict(sorted(found.items()))


def as_groups(labels: Any, noise: object) -> Ints:
    """Each row's cluster, numbered from 0, with any noise as the last."""
    codes, census = read_clusters(labels, "labels", noise)
    return np.where(codes < 0, len(census.sizes), codes)


def as_dense(matrix: Matrix) -> Floats:
    if not is_sparse(matrix):
        return np.asarray(matrix, np.float64)
    rows, columns = matrix.shape
    if rows * columns > MOST_DENSE_VALUES:
        raise InputError(
            f"data is sparse with {rows:,} by {columns:,} values, and this call can make at most "
            f"{MOST_DENSE_VALUES:,} dense. Reduce it first, as with scikit-learn's TruncatedSVD."
        )
    return np.asarray(matrix.toarray(), np.float64)
