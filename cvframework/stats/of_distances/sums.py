"""Each point's summed distance to its own cluster and to the others, and their means over pairs."""

from dataclasses import dataclass
from operator import add

import numpy as np

from cvframework.arrays import Floats
from cvframework.inputs.partition import Census, Partition
from cvframework.metrics import Metric
from cvframework.metrics.euclidean import Euclidean
from cvframework.passes.rows import Rows, RowSource, in_row_order
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, reducer, statistic
from cvframework.stats.of_centroids.centroid import MAX_CENTROID_VALUES, Centroids, moments
from cvframework.stats.of_centroids.moments import Moments
from cvframework.stats.of_distances.summary import Summary, summary_of_tiles


@dataclass(frozen=True, eq=False)
class DistanceSums:
    """Three values for each of `points`: all of them, or a sample weighted to stand for all."""

    points: Partition
    own: Floats  # the summed distance to its own cluster
    others: Floats  # the summed distance to all other clusters
    nearest: Floats  # the smallest mean distance to another cluster


@statistic(moments, given.metric)
def _embedded_centroids(moments: Moments, metric: Euclidean) -> Centroids:
    centroids = Centroids(moments, metric)
    centroids.sse[centroids.sse <= metric.resolution * centroids.sizes] = 0
    return centroids


@reducer(given.rows, _embedded_centroids, combine=add)
def _sums_of_squared_distances(rows: Rows, centroids: Centroids) -> list[tuple[int, Floats]]:
    """Squared distances to a cluster add up to its size times that to its centroid, plus SSE."""
    assert rows.first is not None and centroids.metric.square_scale  # noqa: PT018
    errors = centroids.metric.square_scale * centroids.sse
    pieces = []
    for some, squares in centroids.distances_from(rows.values):
        summary = Summary(rows.clusters.codes[some], centroids.sizes)
        summary.digest(slice(0, None), np.ascontiguousarray((squares * centroids.sizes + errors).T))
        pieces.append((rows.first + some.start, summary.values.T))
    return pieces


@statistic(
    given.clusters,
    given.rows,
    given.metric,
    requires=(guards.whole_weights, given.distances),
    cost="quadratic",
)
def distance_sums(clusters: Partition, rows: RowSource, metric: Metric) -> Steps[DistanceSums]:
    """Each point's distances to its own cluster and to the others."""
    is_squared = isinstance(metric, Euclidean) and metric.square_scale
    if is_squared and len(clusters.sizes) * rows.features <= MAX_CENTROID_VALUES:
        return DistanceSums(clusters, *in_row_order((yield _sums_of_squared_distances)).T)
    return DistanceSums(clusters, *(yield summary_of_tiles).T)


@dataclass(frozen=True)
class PairTotals:
    """A quantity over the pairs within a cluster, and over those between two."""

    within: float
    between: float

    @property
    def total(self) -> float:
        return self.within + self.between


@statistic(given.census, requires=(guards.whole_weights,))
def pairs_by_cluster(census: Census) -> PairTotals:
    """How many pairs of points there are."""
    sizes = census.sizes
    return PairTotals(np.dot(sizes, sizes - 1) / 2, np.dot(sizes, sizes.sum() - sizes) / 2)


@statistic(distance_sums)
def pair_distances(sums: DistanceSums) -> PairTotals:
    """The summed distances of the pairs."""
    weights = sums.points.weights
    return PairTotals(np.dot(weights, sums.own) / 2, np.dot(weights, sums.others) / 2)


@statistic(distance_sums)
def mean_diameters(sums: DistanceSums) -> Floats:
    """Each cluster's mean distance between two members, which is 0 for a single point."""
    sizes = sums.points.sizes
    return sums.points.totals(sums.own) / np.maximum(sizes * (sizes - 1), 1)
