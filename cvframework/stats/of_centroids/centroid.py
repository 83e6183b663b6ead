"""The centroids, and what follows from them without another look at the points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Array, Floats, Matrix
from cvframework.errors import require
from cvframework.inputs.data import is_sparse
from cvframework.inputs.partition import Census
from cvframework.metrics.euclidean import Euclidean
from cvframework.passes.reducer import Reduction
from cvframework.passes.rows import Rows, RowSource
from cvframework.runtime.threads import parallel_map, spans
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_centroids.moments import Moments

MAX_CENTROID_VALUES = 20_000_000  # clusters times features
STRIP_VALUES = 2**17
ROUNDING = 1e-13  # a distance below this share of the clusters' radii is a rounded zero


class Centroids:
    """Cluster j has `sizes[j]` points, the centroid `means[j]` and the squared error `sse[j]`."""

    def __init__(self, moments: Moments, metric: Euclidean) -> None:
        self.sizes = moments.sizes
        self.anchors, self.offsets = moments.anchors, moments.offsets
        self.squares = moments.squares  # by cluster and feature
        self.sse: Floats = self.squares.sum(axis=1)
        self.metric = metric
        self._block = metric.place(self.anchors, self.offsets)
        self.rounding: Floats = ROUNDING * np.sqrt(self.sse / self.sizes)

    @property
    def means(self) -> Floats:
        return self.anchors + self.offsets

    def across(self, measure: Callable[[slice, Floats], Array]) -> Array:
        """Join `measure(some, gaps)` over strips of the matrix of distances between centroids.

        `gaps` has a row for each cluster in `some`, with infinity against the cluster itself.
        """

        def strip(some: slice) -> Array:
            gaps = self.metric.between(self._block[some], self._block)
            gaps[gaps <= self.rounding[some, None] + self.rounding] = 0
            np.fill_diagonal(gaps[:, some], np.inf)
            return measure(some, gaps)

        k = len(self.sizes)
        return np.concatenate(
            parallel_map(strip, spans(k, 16 + STRIP_VALUES // k), label="Centroids")
        )

    def distances_from(self, values: Matrix) -> Iterator[tuple[slice, Floats]]:
        """Strips of the matrix of distances from some points to every centroid."""
        block = self.metric.prepare(values)
        for some in spans(values.shape[0], 16 + STRIP_VALUES // len(self.sizes)):
            yield some, self.metric.between(block[some], self._block)

    def residuals(self, rows: Rows) -> Iterator[tuple[slice, Floats]]:
        """Dense strips of some points, less their own centroids."""
        for some in spans(rows.values.shape[0], 256 + STRIP_VALUES // self.anchors.shape[1]):
            values, codes = rows.values[some], rows.clusters.codes[some]
            dense = values.toarray() if is_sparse(values) else values
            yield some, dense - self.anchors[codes] - self.offsets[codes]


class _MomentsReducer:
    def __init__(self, clusters: int, features: int, metric: Euclidean) -> None:
        self.moments, self.metric = Moments(clusters, features), metric

    def add(self, rows: Rows) -> None:
        self.moments.include(self.metric.embed(rows.values), rows.clusters)

    def merge(self, other: Self) -> None:
        self.moments.merge(other.moments)


@statistic(given.rows, given.census, given.metric)
def moments(rows: RowSource, census: Census, metric: Euclidean) -> Steps[Moments]:
    """Each cluster's moments, in the space where the metric is Euclidean."""
    clusters, features = len(census.sizes), rows.features
    require(
        clusters * features <= MAX_CENTROID_VALUES,
        f"{clusters:,} centroids of {features:,} features pass the limit of "
        f"{MAX_CENTROID_VALUES:,} values",
    )
    start = partial(_MomentsReducer, clusters, features, metric)
    reducer: _MomentsReducer = yield Reduction(rows, start, state_bytes=64 * clusters * features)
    return reducer.moments


@statistic(moments, given.metric, requires=(guards.euclidean,))
def centroids(moments: Moments, metric: Euclidean) -> Centroids:
    """The clusters' sizes, centroids and squared errors."""
    return Centroids(moments, metric)


@dataclass(frozen=True, eq=False)
class SumsOfSquares:
    within: Floats  # by feature, as are the next two
    between: Floats
    total: Floats
    deviations: Floats  # each centroid less the mean of all points


@statistic(centroids)
def sums_of_squares(centroids: Centroids) -> SumsOfSquares:
    """Each feature's squared deviations, split into those within and between clusters."""
    sizes, within = centroids.sizes, centroids.squares.sum(axis=0)
    places = centroids.anchors - centroids.anchors[sizes.argmax()] + centroids.offsets
    places -= places[sizes.argmax()]
    deviations = places - sizes @ places / sizes.sum()
    deviations[np.abs(deviations) <= ROUNDING * np.sqrt(within / sizes.sum())] = 0
    between = sizes @ deviations**2
    return SumsOfSquares(within, between, within + between, deviations)


@dataclass(frozen=True, eq=False)
class CentroidGaps:
    """From each centroid to the others."""

    nearest: Floats
    farthest: Floats
    total: Floats


@statistic(centroids, requires=(guards.several_clusters,), cost="groups")
def centroid_gaps(centroids: Centroids) -> CentroidGaps:
    """Each centroid's smallest, largest and summed distance to the others."""

    def measure(some: slice, gaps: Floats) -> Floats:
        nearest = gaps.min(axis=1)
        np.fill_diagonal(gaps[:, some], 0)
        return np.column_stack([nearest, gaps.max(axis=1), gaps.sum(axis=1)])

    return CentroidGaps(*centroids.across(measure).T)
