"""Poses the problem of scoring clusterings, or a hierarchy, against their data."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from cvframework.arrays import Ints, Matrix, read_only
from cvframework.engine.problem import Problem
from cvframework.engine.sketching import Sketcher
from cvframework.errors import UndefinedIndexError, require
from cvframework.inputs.alignment import align, check_length
from cvframework.inputs.data import is_sparse
from cvframework.inputs.labels import read_labels
from cvframework.inputs.lazy import on_dask
from cvframework.inputs.partition import Census, Partition, read_partition
from cvframework.inputs.tree import read_tree
from cvframework.inputs.weights import read_weights
from cvframework.metrics import Metric, Points, read_points
from cvframework.metrics.choice import MetricLike
from cvframework.passes.rows import RowsInMemory
from cvframework.passes.tiles import DistancesInMemory, blocks_of_whole_runs
from cvframework.stats import given

# A pass is ordered for one labeling. Others join it while a table of points by clusters is small.
SHARED_TABLE_VALUES = 2**21
FEW_CLUSTERS = 1000


def internal_problems(
    data: Any,
    labelings: Mapping[str, Any],
    *,
    metric: MetricLike = "euclidean",
    weights: Any = None,
    noise: object = "auto",
) -> list[Problem]:
    """A problem for each labeling, whose key names it in messages. They share the distances."""
    if on_dask(data, *labelings.values(), weights):
        from cvframework.engine.dask import internal_problem

        options = metric, weights, noise
        return [
            internal_problem(data, each, *options) or only_noise() for each in labelings.values()
        ]
    data, *aligned, weights = align({"data": data, **labelings, "weights": weights})
    all_points, fit = read_points(data, metric)
    frequencies = read_weights(weights, len(all_points))
    problems, sketcher = [], Sketcher(all_points, fit, frequencies)
    passes: dict[bytes, tuple[Metric, _LazyDistances]] = {}  # by the rows that they cover
    for name, labeling in zip(labelings, aligned, strict=True):
        labels = read_labels(labeling, name)
        check_length(name, len(labels.codes), "data", len(all_points))
        clusters, census, kept = read_partition(labels, frequencies, noise)
        if not census.rows:
            problems.append(only_noise())
            continue
        points = all_points.only(kept)
        key = b"" if kept is None or len(labelings) == 1 else kept.tobytes()
        if key not in passes or census.rows * len(census.sizes) > SHARED_TABLE_VALUES:
            fitted = fit(points, clusters.weights)
            passes[key] = fitted, _LazyDistances(points, fitted, clusters)
        problem = _problem(points, clusters, census, *passes[key])
        problem.known[given.weights] = None if frequencies is None else read_only(clusters.weights)
        problem.kept = None if kept is None else (kept, len(all_points))
        problem.deferred[given.sketch] = partial(sketcher, clusters.codes, kept)
        sketcher.censuses.append(census)
        problems.append(problem)
    return problems


def hierarchy_problem(data: Any, linkage: Any, *, metric: MetricLike = "euclidean") -> Problem:
    points, fit = read_points(data, metric)
    tree = read_tree(linkage, len(points))
    fitted = fit(points, np.ones(len(points)))
    distances = DistancesInMemory(points, fitted, tree.leaves)
    return Problem(
        {given.tree: tree, given.metric: fitted, given.distances: distances},
        {given.data: lambda: _coordinates(points, fitted)},
    )


def only_noise() -> Problem:
    reason = UndefinedIndexError("every point is noise")
    inputs = given.census, given.clusters, given.labels, given.data, given.rows, given.distances
    return Problem(dict.fromkeys((*inputs, given.metric, given.sketch), reason), coverage=0.0)


class _LazyDistances:
    """Sorts the points by cluster only if an index asks for the distances."""

    def __init__(self, points: Points, metric: Metric, clusters: Partition) -> None:
        self.points, self.metric, self.clusters = points, metric, clusters
        self.distances: DistancesInMemory | None = None

    def __call__(self) -> DistancesInMemory:
        if self.distances is None:
            self.distances = DistancesInMemory(self.points, self.metric, *self._arrangement())
        return self.distances

    def _arrangement(self) -> tuple[Ints, list[slice] | None]:
        codes, k = self.clusters.codes, len(self.clusters.sizes)
        if not self.metric.has_coordinates and k <= FEW_CLUSTERS:
            return np.arange(len(codes)), None  # a stored matrix is quicker to read as it lies
        blocks = None
        if k * len(codes) > SHARED_TABLE_VALUES:  # a cluster within a block needs no table
            blocks = blocks_of_whole_runs(np.bincount(codes))
        return self.clusters.order(), blocks


def _problem(
    points: Points, clusters: Partition, census: Census, metric: Metric, distances: _LazyDistances
) -> Problem:
    return Problem(
        known={
            given.census: census,
            given.clusters: clusters,
            given.labels: read_only(clusters.codes),
            given.metric: metric,
            given.rows: RowsInMemory(points, clusters),
        },
        deferred={given.distances: distances, given.data: lambda: _coordinates(points, metric)},
        coverage=census.coverage,
        cluster_names=census.names,
    )


def _coordinates(points: Points, metric: Metric) -> Matrix:
    require(metric.has_coordinates, "it needs coordinates, and the distances are precomputed")
    values = points.take(slice(None))
    return values.copy() if is_sparse(values) else read_only(values)
