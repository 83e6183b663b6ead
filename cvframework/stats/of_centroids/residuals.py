"""How far the points lie from the centroids: a second pass over the rows."""

import math
from dataclasses import dataclass
from operator import add
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.inputs.data import is_sparse
from cvframework.passes.rows import Rows, Totals
from cvframework.runtime.compiled import compiled_sum
from cvframework.stats import given, guards
from cvframework.stats.definition import reducer
from cvframework.stats.of_centroids.centroid import (
    Centroids,
    SumsOfSquares,
    centroids,
    sums_of_squares,
)


@dataclass(frozen=True, eq=False)
class CentroidDistances:
    totals: Totals
    largest: float

    def __add__(self, other: Self) -> Self:
        return type(self)(self.totals + other.totals, max(self.largest, other.largest))


@reducer(given.rows, centroids, combine=add)
def centroid_distances(rows: Rows, centroids: Centroids) -> CentroidDistances:
    """The distance from each point to its own centroid: the sums by cluster, and the largest."""
    lengths = distances_to(rows.values, rows.clusters.codes, centroids.anchors, centroids.offsets)
    return CentroidDistances(rows.totals(lengths), lengths.max())


@reducer(given.rows, centroids, sums_of_squares, combine=add)
def distance_to_mean(rows: Rows, centroids: Centroids, squares: SumsOfSquares) -> float:
    """The summed distance from the points to the mean of them all."""
    offset = centroids.offsets[:1] - squares.deviations[:1]
    one_group = np.zeros_like(rows.clusters.codes)
    lengths = distances_to(rows.values, one_group, centroids.anchors[:1], offset)
    return float(rows.clusters.weights @ lengths)


@dataclass(frozen=True, eq=False)
class CentroidMargins:
    """With e a point's distance to its own centroid, and o that to the nearest other one."""

    ratios: Totals  # e / o
    widths: Totals  # (o - e) / max(o, e), and 0 for a point that is alone

    def __add__(self, other: Self) -> Self:
        return type(self)(self.ratios + other.ratios, self.widths + other.widths)


@reducer(given.rows, centroids, combine=add, requires=(guards.several_clusters,), cost="groups")
def centroid_margins(rows: Rows, centroids: Centroids) -> CentroidMargins:
    """How much nearer each point is to its own centroid than to any other."""
    codes = rows.clusters.codes
    own, other = np.empty((2, len(codes)))
    for some, lengths in centroids.distances_from(rows.values):
        lengths[lengths <= centroids.rounding] = 0
        at_own = np.arange(len(lengths)), codes[some]
        own[some] = lengths[at_own]
        lengths[at_own] = np.inf
        other[some] = lengths.min(axis=1)
    alone = (centroids.sizes <= 1) & (centroids.sse == 0)
    widths = np.where(alone[codes], 0.0, silhouette_width(own, other))
    return CentroidMargins(rows.totals(own / other), rows.totals(widths))


def silhouette_width(own: Floats, other: Floats) -> Floats:
    """(other - own) / max(other, own), which by convention is 0 where both are."""
    return (other - own) / np.maximum(np.maximum(own, other), math.ulp(0))


def distances_to(values: Matrix, codes: Ints, anchors: Floats, offsets: Floats) -> Floats:
    """The distance from row i to the point `anchors + offsets` in place `codes[i]`."""
    if not is_sparse(values):
        return _dense_distances(values, codes, anchors, offsets)
    means = anchors + offsets
    rows = np.repeat(np.arange(len(codes)), np.diff(values.indptr))
    facing = means[codes[rows], values.indices]
    stored = np.bincount(rows, (values.data - facing) ** 2, len(codes))
    whole = np.einsum("ij,ij->i", means, means)[codes]
    against_zeros = whole - np.bincount(rows, facing**2, len(codes))
    lengths: Floats = np.sqrt(stored + against_zeros)
    for row in np.flatnonzero(
        stored + against_zeros < 2.0**-12 * whole
    ):  # the difference cancelled
        one = slice(row, row + 1)
        lengths[one] = _dense_distances(values[one].toarray(), codes[one], anchors, offsets)
    return lengths


@compiled_sum
def _dense_distances(values: Floats, codes: Ints, anchors: Floats, offsets: Floats) -> Floats:
    lengths = np.empty(len(values))
    steps = np.empty(values.shape[1])
    for i in range(len(values)):
        c = codes[i]
        for f in range(len(steps)):  # a loop apart, or the compiler could add offset to anchor
            steps[f] = values[i, f] - anchors[c, f]
        square = 0.0
        for f in range(len(steps)):
            square += (steps[f] - offsets[c, f]) ** 2
        lengths[i] = np.sqrt(square)
    return lengths
