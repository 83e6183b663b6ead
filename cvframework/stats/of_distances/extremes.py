"""The smallest and largest distances: within clusters, between them, and overall."""

from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled_sum
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, reducer, statistic


class _Extremes:
    """For each cluster, the longest pair within it or the shortest that leaves it.

    A pair counts for its column's cluster alone, which is enough for the shortest of all.
    """

    def __init__(self, clusters: Partition, within: bool) -> None:
        self.codes, self.within = clusters.codes, within
        self.values = np.full(len(clusters.sizes), 0.0 if within else np.inf)

    def add(self, tile: Tile) -> None:
        _fold_extremes(tile.values, tile.rows, tile.columns, self.codes, self.values, self.within)

    def merge(self, other: Self) -> None:
        self.values = (np.maximum if self.within else np.minimum)(self.values, other.values)


@statistic(given.distances, given.clusters)
def diameters(distances: Distances, clusters: Partition) -> Steps[Floats]:
    """The largest distance within each cluster."""
    tiles = distances.tiles_within(clusters.codes)
    longest: _Extremes = yield Reduction(distances, partial(_Extremes, clusters, True), tiles)
    return longest.values


@statistic(diameters)
def max_diameter(diameters: Floats) -> float:
    """The largest distance within a cluster."""
    largest: float = diameters.max()
    return largest


@statistic(given.distances, given.clusters, requires=(guards.several_clusters,))
def min_separation(distances: Distances, clusters: Partition) -> Steps[float]:
    """The smallest distance between points of different clusters."""
    shortest: _Extremes = yield Reduction(distances, partial(_Extremes, clusters, False))
    smallest: float = shortest.values.min()
    return smallest


def _widen(one: tuple[float, float], other: tuple[float, float]) -> tuple[float, float]:
    return min(one[0], other[0]), max(one[1], other[1])


@reducer(given.distances, combine=_widen)
def distance_range(tile: Tile) -> tuple[float, float]:
    """The smallest and largest distance between two rows."""
    values = tile.values[tile.pairs] if tile.diagonal else tile.values
    return values.min(initial=np.inf), values.max(initial=0)


@compiled_sum
def _fold_extremes(
    values: Floats, rows: Ints, columns: Ints, codes: Ints, extremes: Floats, within: bool
) -> None:
    width = len(columns)
    column_codes, found = np.empty(width, np.intp), np.empty(width)
    for j in range(width):
        column_codes[j] = codes[columns[j]]
        found[j] = extremes[column_codes[j]]
    for i in range(len(rows)):
        code, row = codes[rows[i]], values[i]
        if within:
            for j in range(width):
                value = row[j]
                found[j] = max(found[j], value if column_codes[j] == code else 0.0)
        else:
            for j in range(width):
                value = row[j]
                found[j] = min(found[j], np.inf if column_codes[j] == code else value)
    for j in range(width):
        known = extremes[column_codes[j]]
        extremes[column_codes[j]] = max(known, found[j]) if within else min(known, found[j])
