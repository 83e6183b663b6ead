"""Poses the problems of `compare` and `evaluate` on Dask collections."""

import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from cvframework.arrays import Matrix, read_only
from cvframework.engine.batches import LabelCounts, TableCounts, read_batch
from cvframework.engine.dask.chunks import Chunk, line_up
from cvframework.engine.dask.rows import RowsOnDask, stack
from cvframework.engine.dask.sketching import sketch
from cvframework.engine.dask.tiles import DistancesOnDask
from cvframework.engine.problem import Problem
from cvframework.errors import InputError, UndefinedIndexError, require
from cvframework.inputs.data import is_sparse
from cvframework.inputs.noise import may_be_noise
from cvframework.inputs.partition import Partition
from cvframework.metrics import Metric
from cvframework.metrics.choice import (
    TYPICAL_ROWS,
    MetricLike,
    metric_name,
    read_points,
)
from cvframework.metrics.embedded import Whitened
from cvframework.metrics.euclidean import Euclidean
from cvframework.stats import given
from cvframework.stats.definition import Statistic, Steps
from cvframework.stats.of_centroids.centroid import sums_of_squares
from cvframework.stats.of_centroids.scatter import within_scatter
from cvframework.stats.of_neighbors.coordinate_order import coordinate_ranks
from cvframework.stats.of_ranks.ranks import concordance

MAX_ROWS_FOR_PAIRS = 5_000_000
# Each would bring all the coordinates, or all the distances, to the client.
NEVER_GATHERED = given.data, coordinate_ranks, concordance
_Survey = tuple[LabelCounts, Matrix]  # with a few rows that are not noise


def count_table(
    truth: Any, labels: Any, weights: Any, noise: object, truth_noise: object
) -> TableCounts:
    chunks = line_up(truth=truth, labels=labels, weights=weights)
    graph, tables = chunks.each(_count, (noise, truth_noise))
    counts: TableCounts = graph.compute(graph.fold(TableCounts.merge, tables))
    return counts


def internal_problem(
    data: Any, labels: Any, metric: MetricLike, weights: Any, noise: object
) -> Problem | None:
    """None if every point is noise."""
    if not callable(metric) and metric_name(metric) == "precomputed":
        raise InputError(
            "metric='precomputed' does not take Dask collections. Give the coordinates and a "
            "metric, or compute the arguments first."
        )
    chunks = line_up(data=data, labels=labels, weights=weights)
    graph, surveys = chunks.each(_survey, (noise,))
    counts, typical = graph.compute(graph.fold(_merge_surveys, surveys))
    census = counts.census(noise)
    if not census.rows:
        return None
    rows = RowsOnDask(chunks, census, counts.features)
    problem = _problem(rows, _fit(metric, rows, typical), weighted=counts.weighted)
    problem.deferred[given.sketch] = partial(sketch, rows, metric)
    return problem


def _problem(rows: RowsOnDask, metric: Metric, *, weighted: bool) -> Problem:
    """Only an index over pairs of points may gather the labels, and none the coordinates."""
    stays = UndefinedIndexError(
        "it needs all rows or all distances in one place, and they stay on Dask's workers"
    )
    parts: dict[Statistic[Any], Callable[[Partition], Any]] = {
        given.clusters: lambda clusters: clusters,
        given.labels: lambda clusters: read_only(clusters.codes),
    }
    if weighted:
        parts[given.weights] = lambda clusters: read_only(clusters.weights)

    def refusal(goal: Statistic[Any]) -> Exception | None:
        may_gather = given.distances in goal.closure or goal.closure.isdisjoint(parts)
        return None if may_gather and goal.closure.isdisjoint(NEVER_GATHERED) else stays

    def distances() -> DistancesOnDask:
        require(
            rows.chunks.rows <= MAX_ROWS_FOR_PAIRS,
            f"it looks at all pairs of points, for which the limit on Dask is "
            f"{MAX_ROWS_FOR_PAIRS:,} rows; sample= estimates the silhouette and its like",
        )
        clusters, positions = rows.gather_clusters()
        unheld.kept = positions, rows.chunks.rows
        return DistancesOnDask(rows, metric, clusters)

    def gathered(part: Callable[[Partition], Any]) -> Steps[Any]:
        pairs: DistancesOnDask = yield given.distances  # undefined past the limit or under sample=
        return part(pairs.clusters)

    known = {given.census: rows.census, given.metric: metric, given.rows: rows}
    problem = Problem(
        known | dict.fromkeys(NEVER_GATHERED, stays),
        {given.distances: distances} | {s: partial(gathered, part) for s, part in parts.items()},
        coverage=rows.census.coverage,
        cluster_names=rows.census.names,
        refusal=refusal,
    )
    unheld = weakref.proxy(problem)  # a cycle would keep the workers' copies of the rows alive
    return problem


def _fit(metric: MetricLike, rows: RowsOnDask, typical: Matrix) -> Metric:
    name = None if callable(metric) else metric_name(metric)
    if name not in ("seuclidean", "mahalanobis") or is_sparse(typical):
        points, fit = read_points(typical, metric)
        return fit(points, np.ones(len(points)))
    plain, sizes = (
        _problem(rows, Euclidean("euclidean", typical), weighted=False),
        rows.census.sizes,
    )
    try:
        squares = plain.value(sums_of_squares)
        scatter = squares.total
        if name == "mahalanobis":
            between = squares.deviations.T * sizes @ squares.deviations
            scatter = plain.value(within_scatter) + between
    except UndefinedIndexError as reason:
        raise InputError(f"metric {name!r} cannot be fitted: {reason}.") from None
    return Whitened(name, typical[0], scatter, float(sizes.sum()))


def _count(chunk: Chunk, markers: tuple[object, object]) -> TableCounts:
    return chunk.read(TableCounts.of, noise=markers[0], truth_noise=markers[1])


def _survey(chunk: Chunk, markers: tuple[object]) -> _Survey:
    batch = chunk.read(read_batch)
    is_scored = ~may_be_noise(batch.labels.names, *markers)[batch.labels.codes]
    if batch.weights is not None:
        is_scored &= batch.weights > 0
    return LabelCounts.of(batch), batch.points.take(_thinned(np.flatnonzero(is_scored)).copy())


def _merge_surveys(surveys: Sequence[_Survey]) -> _Survey:
    counts, typical = zip(*surveys, strict=True)
    return LabelCounts.merge(counts), _thinned(stack(typical))


def _thinned(rows: Matrix) -> Matrix:
    return rows[:: 1 + rows.shape[0] // TYPICAL_ROWS]
