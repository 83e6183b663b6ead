"""A table of clusters by points: the sum, the least or the greatest of the distances between."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled, compiled_sum
from cvframework.runtime.settings import thread_limit
from cvframework.runtime.threads import spans
from cvframework.stats.definition import Steps

TABLE_VALUES = 3 * 2**23  # for the copies of all threads together
LONG_RUN = 48  # from this mean length, adding up runs is quicker than transposing


class Fold(IntEnum):
    SUM = 0
    MIN = 1
    MAX = 2

    @property
    def ufunc(self) -> np.ufunc:
        return (np.add, np.minimum, np.maximum)[self]


class ClusterTable:
    """A row for each of the clusters `some`, and a column for each point in the pass's order."""

    def __init__(self, fold: Fold, clusters: Partition, some: slice) -> None:
        self.fold, self.clusters, self.first = fold, clusters, some.start
        shape = some.stop - some.start, len(clusters.codes)
        self.values = np.full(shape, np.inf) if fold is Fold.MIN else np.zeros(shape)

    def add(self, tile: Tile) -> None:
        self._take(tile.values, tile.rows, tile.column_span)
        if not tile.diagonal:
            self._take(*self._by_column(tile), tile.row_span)

    def merge(self, other: Self) -> None:
        self.fold.ufunc(self.values, other.values, out=self.values)

    def _by_column(self, tile: Tile) -> tuple[Floats, Ints]:
        """The tile turned round. Where sums allow, a run of like columns shrinks to one row."""
        if self.fold is Fold.SUM:
            starts = _runs(tile.columns, self.clusters.codes, self.clusters.weights)
            if len(starts) * LONG_RUN <= len(tile.columns):
                return _sum_runs(tile.values, starts), tile.columns[starts]
        return tile.transposed, tile.columns

    def _take(self, distances: Floats, rows: Ints, columns: slice) -> None:
        codes, weights = self.clusters.codes, self.clusters.weights
        fold_rows(
            distances, rows, codes, weights, self.values, self.first, columns.start, int(self.fold)
        )


def over_cluster_tables(
    distances: Distances,
    clusters: Partition,
    fold: Fold,
    digest: Callable[[slice, Floats], None],
    count: int | None = None,
) -> Steps[None]:
    """Hand the table of all clusters, or the first `count`, to `digest`.

    It comes in as many strips as memory demands. Each takes a pass, but only over the tiles that
    hold its points.
    """
    codes, k = clusters.codes, len(clusters.sizes) if count is None else count
    strips = spans(k, max(1, TABLE_VALUES // thread_limit() // len(codes)))
    for some in strips:
        tiles = None
        if some != slice(0, len(clusters.sizes)):
            tiles = distances.tiles_touching((codes >= some.start) & (codes < some.stop))
        start = partial(ClusterTable, fold, clusters, some)
        table: ClusterTable = yield Reduction(distances, start, tiles)
        digest(some, table.values)
        del table  # or it would live through the next pass


@compiled_sum
def fold_rows(
    distances: Floats,
    rows: Ints,
    codes: Ints,
    weights: Floats,
    table: Floats,
    first_cluster: int,
    first_column: int,
    fold: int,
) -> None:
    """Fold each row of distances into the table's row for that point's cluster."""
    width = distances.shape[1]
    for i in range(len(rows)):
        place, weight = codes[rows[i]] - first_cluster, weights[rows[i]]
        if not 0 <= place < len(table):
            continue
        source, target = distances[i], table[place, first_column : first_column + width]
        if fold == 0:
            for j in range(width):
                target[j] += weight * source[j]
        elif fold == 1:
            for j in range(width):
                target[j] = min(target[j], source[j])
        else:
            for j in range(width):
                target[j] = max(target[j], source[j])


@compiled
def _runs(points: Ints, codes: Ints, weights: Floats) -> Ints:
    """Where each run of points with one cluster and one weight starts."""
    starts, count = np.zeros(len(points), np.intp), 1
    for j in range(1, len(points)):
        if codes[points[j]] != codes[points[j - 1]] or weights[points[j]] != weights[points[j - 1]]:
            starts[count] = j
            count += 1
    return starts[:count]


@compiled_sum
def _sum_runs(distances: Floats, starts: Ints) -> Floats:
    sums = np.empty((len(starts), len(distances)))
    for i in range(len(distances)):
        for run in range(len(starts)):
            stop = starts[run + 1] if run + 1 < len(starts) else distances.shape[1]
            values, total = distances[i, starts[run] : stop], 0.0
            for j in range(len(values)):
                total += values[j]
            sums[run, i] = total
    return sums
