"""How dense the data is around each point, and how much of that is owed to other clusters."""

from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import InputError, require
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled_sum
from cvframework.stats import given
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_distances.sums import PairTotals, pairs_by_cluster
from cvframework.stats.of_ranks.ranks import distances_at


@dataclass(frozen=True, eq=False)
class Densities:
    """Each point's sum of max(0, 1 - distance / radius)."""

    total: Floats  # over all points, itself included
    foreign: Floats  # over the points of other clusters


class _Kernels:
    def __init__(self, codes: Ints, weights: Floats, radius: float) -> None:
        self.codes, self.weights, self.radius = codes, weights, radius
        self.sums = np.zeros((2, len(codes)))

    def add(self, tile: Tile) -> None:
        starts = tile.row_span.start, tile.column_span.start
        _add_kernels(tile.values, *starts, self.codes, self.weights, self.radius, self.sums)

    def merge(self, other: Self) -> None:
        self.sums += other.sums


@statistic(given.distances, given.clusters, pairs_by_cluster)
def distance_quantile(
    distances: Distances, clusters: Partition, pairs: PairTotals, *, quantile: float = 0.1
) -> Steps[float]:
    """A quantile of the distances of all pairs, linearly interpolated."""
    if not (isinstance(quantile, Real) and 0 <= quantile <= 1):
        raise InputError(f"quantile is {quantile!r}. Give a number from 0 to 1.")
    require(pairs.total, "there is only one point")
    rank = quantile * (pairs.total - 1)
    ranks = np.array([np.floor(rank), np.ceil(rank)])
    low, high = yield from distances_at(distances, clusters, ranks)
    return float(low + (high - low) * (rank % 1))


@statistic(given.distances, given.clusters, distance_quantile)
def kernel_densities(distances: Distances, clusters: Partition, radius: float) -> Steps[Densities]:
    """The density at each point, within a radius that is a quantile of the distances."""
    require(radius, "so many points coincide that the kernel's radius is zero")
    codes, weights = clusters.codes[distances.order], clusters.weights[distances.order]
    found: _Kernels = yield Reduction(distances, partial(_Kernels, codes, weights, radius))
    return Densities(*distances.in_row_order(found.sums.T).T)


@compiled_sum
def _add_kernels(
    values: Floats,
    first_row: int,
    first_column: int,
    codes: Ints,
    weights: Floats,
    radius: float,
    sums: Floats,
) -> None:
    width, slope = values.shape[1], 1 / radius
    their_codes, their_weights = codes[first_column:], weights[first_column:]
    totals, foreigns = np.zeros(width), np.zeros(width)
    for i in range(len(values)):
        row, code, weight = values[i], codes[first_row + i], weights[first_row + i]
        total = foreign = 0.0
        for j in range(width):
            kernel = max(radius - row[j], 0.0) * slope
            across = 0.0 if their_codes[j] == code else kernel
            total += their_weights[j] * kernel
            foreign += their_weights[j] * across
            totals[j] += weight * kernel
            foreigns[j] += weight * across
        sums[0, first_row + i] += total
        sums[1, first_row + i] += foreign
    if first_row != first_column:
        for j in range(width):
            sums[0, first_column + j] += totals[j]
            sums[1, first_column + j] += foreigns[j]
