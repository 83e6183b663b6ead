"""Poses the problems of `compare` and `evaluate` on Dask collections."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from cvframework.arrays import Matrix, read_only
from cvframework.engine.batches import LabelCounts, TableCounts, read_batch
from cvframework.engine.dask.chunks import Chunk, line_up
from cvframework.engine.dask.rows import RowsOnDask, stack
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
from cvframework.stats.centroid import sums_of_squares
from cvframework.stats.coordinate_order import coordinate_ranks
from cvframework.stats.ranks import concordance
from cvframework.stats.scatter import within_scatter
from cvframework.stats.statistic import Statistic, Steps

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
    return _OnDask(rows, _fit(metric, rows, typical), weighted=counts.weighted).problem


class _OnDask:
    """Only an index over pairs of points may gather the labels, and none the coordinates."""

    def __init__(self, rows: RowsOnDask, metric: Metric, *, weighted: bool) -> None:
        self.rows, self.metric = rows, metric
        census = rows.census
        self.stays = UndefinedIndexError(
            "it needs all rows or all distances in one place, and they stay on Dask's workers"
        )
        self.per_row: dict[Statistic[Any], Any] = {
            given.clusters: lambda: self._gathered(lambda clusters: clusters),
            given.labels: lambda: self._gathered(lambda clusters: read_only(clusters.codes)),
        }
        if weighted:
            self.per_row[given.weights] = lambda: self._gathered(lambda c: read_only(c.weights))
        self.problem = Problem(
            {given.census: census, given.metric: metric, given.rows: rows}
            | dict.fromkeys(NEVER_GATHERED, self.stays),
            {given.distances: self._distances, **self.per_row},
            coverage=census.coverage,
            cluster_names=census.names,
            refusal=self._refusal,
        )

    def _refusal(self, goal: Statistic[Any]) -> Exception | None:
        uses = goal.closure
        may_gather = given.distances in uses or uses.isdisjoint(self.per_row)
        return None if may_gather and uses.isdisjoint(NEVER_GATHERED) else self.stays

    def _distances(self) -> DistancesOnDask:
        require(
            self.rows.chunks.rows <= MAX_ROWS_FOR_PAIRS,
            f"it looks at all pairs of points, for which the limit on Dask is "
            f"{MAX_ROWS_FOR_PAIRS:,} rows; sample= estimates the silhouette and its like",
        )
        return DistancesOnDask(self.rows, self.metric, self._clusters.order())

    def _gathered(self, part: Any) -> Steps[Any]:
        yield given.distances  # which is undefined past the limit, and under sample=
        return part(self._clusters)

    @cached_property
    def _clusters(self) -> Partition:
        clusters, positions = self.rows.gather_clusters()
        self.problem.kept = positions, self.rows.chunks.rows
        return clusters


def _fit(metric: MetricLike, rows: RowsOnDask, typical: Matrix) -> Metric:
    name = None if callable(metric) else metric_name(metric)
    if name not in ("seuclidean", "mahalanobis") or is_sparse(typical):
        points, fit = read_points(typical, metric)
        return fit(points, np.ones(len(points)))
    plain, sizes = _OnDask(rows, Euclidean("euclidean", typical), weighted=False), rows.census.sizes
    try:
        squares = plain.problem.value(sums_of_squares)
        scatter = squares.total
        if name == "mahalanobis":
            between = squares.deviations.T * sizes @ squares.deviations
            scatter = plain.problem.value(within_scatter) + between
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
