"""Reduces each point's summed distances to all clusters to the three numbers that indices read."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled
from cvframework.stats import given
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_distances.cluster_table import Fold, fold_rows, over_cluster_tables

SMALL_TABLE = 2**21  # values; below this, clusters are not worth telling apart by their blocks


class Summary:
    """Three rows of `values`, as in `DistanceSums`, for points in the clusters `codes`."""

    def __init__(self, codes: Ints, sizes: Floats) -> None:
        self.codes, self.sizes = codes, sizes
        self.values = np.zeros((3, len(codes)))
        self.values[2] = np.inf

    def digest(self, some: slice, table: Floats, first_point: int = 0) -> None:
        """Take in the sums from the clusters `some` to a run of points."""
        _digest(table, some.start, first_point, self.codes, self.sizes, self.values)

    def merge(self, other: Self) -> None:
        self.values[:2] += other.values[:2]
        np.minimum(self.values[2], other.values[2], out=self.values[2])


@dataclass(frozen=True, eq=False)
class _Layout:
    """The clusters, renumbered: first those that need a table, then each block's own.

    A cluster that lies within one block is summed whole by a single tile, so thousands of small
    clusters take no memory.
    """

    clusters: Partition
    codes: Ints  # in the order of the pass
    tabled: int
    contained: dict[int, slice]  # by the start of the block


@statistic(given.distances, given.clusters)
def _layout(distances: Distances, clusters: Partition) -> _Layout:
    codes, k = clusters.codes[distances.order], len(clusters.sizes)
    if k * len(codes) <= SMALL_TABLE:
        return _Layout(clusters, codes, k, {})
    starts = [block.start for block in distances.blocks]
    blocks = np.searchsorted(starts, np.arange(len(codes)), "right")
    home = np.empty(k, np.intp)
    home[codes] = blocks
    home[codes[home[codes] != blocks]] = 0
    order = np.argsort(home, kind="stable")  # keeps a strip of the table to few blocks
    numbers = np.argsort(order)
    ends = np.searchsorted(home[order], np.arange(len(starts) + 1), "right").tolist()
    renumbered = Partition(numbers[clusters.codes], clusters.weights, clusters.sizes[order])
    contained = {s: slice(a, b) for s, a, b in zip(starts, ends, ends[1:], strict=False) if a < b}
    return _Layout(renumbered, numbers[codes], ends[0], contained)


class _Contained(Summary):
    def __init__(self, layout: _Layout) -> None:
        super().__init__(layout.codes, layout.clusters.sizes)
        self.layout = layout

    def add(self, tile: Tile) -> None:
        if some := self.layout.contained.get(tile.row_span.start):
            self._take(some, tile.values, tile.rows, tile.column_span)
        if not tile.diagonal and (some := self.layout.contained.get(tile.column_span.start)):
            self._take(some, tile.transposed, tile.columns, tile.row_span)

    def _take(self, some: slice, distances: Floats, rows: Ints, points: slice) -> None:
        clusters = self.layout.clusters
        table = np.zeros((some.stop - some.start, distances.shape[1]))
        fold_rows(
            distances, rows, clusters.codes, clusters.weights, table, some.start, 0, int(Fold.SUM)
        )
        self.digest(some, table, points.start)


@statistic(given.distances, _layout)
def _tabled_sums(distances: Distances, layout: _Layout) -> Steps[Summary]:
    summary = Summary(layout.codes, layout.clusters.sizes)
    yield from over_cluster_tables(
        distances, layout.clusters, Fold.SUM, summary.digest, count=layout.tabled
    )
    return summary


@statistic(given.distances, _layout)
def _contained_sums(distances: Distances, layout: _Layout) -> Steps[Summary | None]:
    return (yield Reduction(distances, partial(_Contained, layout))) if layout.contained else None


@statistic(given.distances, _tabled_sums, _contained_sums)
def summary_of_tiles(distances: Distances, tabled: Summary, contained: Summary | None) -> Floats:
    """A row of three values for each point."""
    if contained:
        tabled.merge(contained)
    return distances.in_row_order(tabled.values.T)


@compiled
def _digest(
    table: Floats, first_cluster: int, first_point: int, codes: Ints, sizes: Floats, summary: Floats
) -> None:
    stop = first_point + table.shape[1]
    own, others = summary[0, first_point:stop], summary[1, first_point:stop]
    nearest, point_codes = summary[2, first_point:stop], codes[first_point:stop]
    for row in range(len(table)):
        cluster, sums = first_cluster + row, table[row]
        share = 1 / sizes[cluster]
        for i in range(len(sums)):
            is_own, total = point_codes[i] == cluster, sums[i]
            own[i] += total if is_own else 0.0
            others[i] += 0.0 if is_own else total
            nearest[i] = min(nearest[i], np.inf if is_own else total * share)
